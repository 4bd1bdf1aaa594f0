#pragma once

#include "core/workflow/batch.h"
#include "ui/workspaces/denoise/noise_source.h"

#include <QLineEdit>

namespace patchlab::ui {

/// The Denoise workspace's sidebar. It can undo its changes, and keep a look under a name.
class DenoiseSettings : public Sidebar {
    Q_OBJECT

public:
    /// `findings` stands below the switch for hot pixels.
    DenoiseSettings(const Shell& shell, QWidget* findings);

    [[nodiscard]] BatchOptions options() const;
    [[nodiscard]] QString suffix() const { return suffix_->text(); }
    [[nodiscard]] NoiseSource& noise() const { return *noise_; }

signals:
    void changed();

private:
    [[nodiscard]] QDoubleSpinBox* addSlider(const QString& title, const QString& name, double usual, double sliderEnd,
                                            double highest, const QString& tooltip);
    [[nodiscard]] QLayout* makeHistoryRow();
    void addAdvancedRows();
    void offerLooks(QWidget* below);
    void adopt(const DenoiseOptions& options);
    void note();
    void travel(int steps);

    NoiseSource* noise_;
    QComboBox* method_;
    QComboBox* channels_;
    QComboBox* across_;
    QComboBox* type_;
    QCheckBox* hotPixels_;
    QSpinBox* quality_;
    QLineEdit* suffix_;
    QToolButton* undo_;
    QToolButton* redo_;
    QDoubleSpinBox* strength_ = nullptr;
    QDoubleSpinBox* colourStrength_ = nullptr;
    QDoubleSpinBox* grain_ = nullptr;
    std::vector<DenoiseOptions> history_{{}};
    int position_ = 0;
    bool adopting_ = false;
};

} // namespace patchlab::ui
