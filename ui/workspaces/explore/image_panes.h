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

    /// All show the very same square, though their panes differ by a pixel.
    [[nodiscard]] std::vector<Figure> figures() const override;
    void note(ExploreScene& scene) const;
    void stage(const ExploreScene& scene);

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
    void keepThePairApart();
    void arrange();

    Document& document_;
    RunList& runs_;
    Inspector& inspector_;
    Moment& moment_;
    QGridLayout* grid_;
    QSlider* rebuildAtoms_;
    bool chosenByUser_ = false; ///< The panes are no longer picked to suit the result.
    std::array<QToolButton*, KindCount> toggles_{};
    std::array<ImageView*, KindCount> views_{};
};

} // namespace patchlab::ui
