#pragma once

#include "ui/model/run_list.h"
#include "ui/views/image_view.h"
#include "ui/views/panel.h"

#include <QGridLayout>
#include <QToolButton>

#include <array>

namespace patchlab::ui {

/// The linked views of the image before and after denoising.
class ImagePanes : public Panel {
    Q_OBJECT

public:
    ImagePanes(Document& document, RunList& runs, Viewport& viewport);

signals:
    void pointedAt(const QString& readout);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    enum Kind { Original, Noisy, Denoised, Removed, KindCount };

    void refresh();
    void followAddedNoise();
    void arrange();

    Document& document_;
    RunList& runs_;
    QGridLayout* grid_;
    std::array<QToolButton*, KindCount> toggles_{};
    std::array<ImageView*, KindCount> views_{};
};

} // namespace patchlab::ui
