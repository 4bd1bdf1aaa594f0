#pragma once

#include "ui/model/inspector.h"
#include "ui/model/moment.h"
#include "ui/views/image_view.h"
#include "ui/views/panel.h"

#include <QGridLayout>
#include <QSlider>
#include <QToolButton>

#include <array>

namespace patchlab::ui {

/// The linked views of the image before and after denoising.
class ImagePanes : public Panel {
    Q_OBJECT

public:
    ImagePanes(Document& document, RunList& runs, Inspector& inspector, Moment& moment, Viewport& viewport);

    /// The input beside the image rebuilt from so many atoms a patch, or else beside the denoised one.
    void showPair(std::optional<int> rebuildAtoms);

signals:
    void pointedAt(const QString& readout);
    void clicked(QPoint storedPixel);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Kind { Original, Noisy, Denoised, Removed, Rebuilt, KindCount };

    void refresh();
    void showInspection();
    void followAddedNoise();
    void arrange();

    Document& document_;
    RunList& runs_;
    Inspector& inspector_;
    Moment& moment_;
    QGridLayout* grid_;
    QSlider* rebuildAtoms_;
    std::array<QToolButton*, KindCount> toggles_{};
    std::array<ImageView*, KindCount> views_{};
};

} // namespace patchlab::ui
