#pragma once

#include "ui/views/ball_view.h"
#include "ui/views/controls.h"
#include "ui/workspaces/theory/theory_page.h"

#include <QVariantAnimation>

namespace patchlab::ui {

/// The least solution of one equation in two unknowns, by the norm that measures it.
class BallPage : public TheoryPage {
    Q_OBJECT

public:
    BallPage();

    [[nodiscard]] QWidget* controls() const override { return controls_; }
    /// Grows the ball until it touches.
    void run() override;
    [[nodiscard]] Scene scene() const override { return view_->scene(); }
    void stage(const Scene& staged) override;
    [[nodiscard]] Numbers numbers() const override;

private:
    void showScene(const BallScene& scene);

    BallView* view_;
    Sidebar* controls_;
    QSlider* power_; ///< In tenths.
    QLabel* powerText_;
    QVariantAnimation growing_;
};

} // namespace patchlab::ui
