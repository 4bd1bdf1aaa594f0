#pragma once

#include "ui/model/denoiser.h"
#include "ui/views/split_view.h"
#include "ui/workspaces/denoise/batch_panel.h"
#include "ui/workspaces/workspace.h"

#include <QButtonGroup>

namespace patchlab::ui {

/// Open, look, save; or the same for a whole batch.
class DenoiseWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit DenoiseWorkspace(const Shell& shell);
    ~DenoiseWorkspace() override;

    void run() override { denoiser_.resume(); }
    [[nodiscard]] bool canSaveImage() const override { return shell_.document.hasImage(); }
    void saveImage() override;

    /// Adds to the batch, and opens the first file to try the settings on.
    void queue(const QStringList& paths);
    [[nodiscard]] const Denoiser& denoiser() const { return denoiser_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QWidget* makeSidebar();
    [[nodiscard]] BatchOptions options() const;
    void applySettings();
    void refresh();
    void showNoise();

    Denoiser denoiser_;
    QLabel* noise_;
    QCheckBox* overridden_;
    NumberBox* sigma_;
    QCheckBox* hotPixels_;
    QCheckBox* showHot_;
    QComboBox* method_;
    QDoubleSpinBox* strength_;
    QSpinBox* quality_;
    QPushButton* resume_;
    QPushButton* save_;
    QButtonGroup* modes_;
    Panel* viewPanel_;
    SplitView* view_;
    BatchPanel* batch_;
    QToolButton* batchToggle_;
};

} // namespace patchlab::ui
