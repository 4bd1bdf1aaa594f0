#pragma once

#include "ui/model/denoiser.h"
#include "ui/workspaces/denoise/denoise_settings.h"

namespace patchlab::ui {

/// The ways in which a result leaves the Denoise workspace.
class DenoiseOutput : public QObject {
    Q_OBJECT

public:
    DenoiseOutput(Workspace& workspace, const Shell& shell, Denoiser& denoiser, const DenoiseSettings& settings);

    /// With all its pages. Whatever has not been denoised yet is done on the way.
    void save();
    void copyCommand();
    /// The other ways, which need the finished result.
    [[nodiscard]] QMenu* makeMenu();

    /// Where results went last; at first, beside the image.
    [[nodiscard]] QString folder() const;
    static void rememberFolder(const QString& folder);

private:
    [[nodiscard]] QString suggestedPath(const QString& tag, bool mayBeRaw = false) const;
    [[nodiscard]] Settings settings() const;
    void saveTo(const QString& path);
    void exportPart(const QString& tag, const QRect& part);
    void exportRemoved();
    void exportBlur();
    void copyPicture() const;

    Workspace& workspace_;
    Shell shell_;
    Denoiser& denoiser_;
    const DenoiseSettings& settings_;
};

} // namespace patchlab::ui
