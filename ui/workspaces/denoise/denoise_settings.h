#pragma once

#include "ui/workspaces/denoise/noise_source.h"
#include "ui/workspaces/denoise/sharpen_section.h"
#include "ui/workspaces/denoise/strength_brush.h"

#include <QLineEdit>

namespace patchlab::ui {

/// The Denoise workspace's sidebar, which shows and changes the document's edit state.
class DenoiseSettings : public Sidebar {
    Q_OBJECT

public:
    /// `findings` stands below the switch for hot pixels.
    DenoiseSettings(const Shell& shell, QWidget* findings);

    [[nodiscard]] const Settings& settings() const { return state_.settings(); }
    [[nodiscard]] QString suffix() const { return suffix_->text(); }
    [[nodiscard]] const StrengthBrush& brush() const { return *brush_; }
    [[nodiscard]] NoiseSource& noise() const { return *noise_; }
    [[nodiscard]] SharpenSection& sharpen() const { return *sharpen_; }

private:
    [[nodiscard]] QLayout* makeHistoryRow();
    void addAdvancedRows();
    void offerLooks(QWidget* below);

    EditState& state_;
    MessageBar& messages_;
    NoiseSource* noise_;
    SharpenSection* sharpen_;
    StrengthBrush* brush_;
    QLineEdit* suffix_;
};

} // namespace patchlab::ui
