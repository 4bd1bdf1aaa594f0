#include "ui/workspaces/theory/ball_page.h"

#include "ui/views/panel.h"

namespace patchlab::ui {

BallPage::BallPage()
    : view_(named(new BallView, "ballView", {})), controls_(new Sidebar),
      power_(sliderOf("ballPower", qRound(10 * BallScene::lowestPower), qRound(10 * BallScene::highestPower),
                      tr("The p of the norm. 2 is the usual length, and 1 the sum of the sizes."))),
      powerText_(plainLabel()) {
    auto* panel = new Panel(tr("The least solution"));
    setContents(panel);
    panel->offerAs("ball", tr("The ball"));
    panel->addContents(view_);
    view_->setAccessibleName(tr("The line and the ball"));
    QPushButton* grow = pushButton("ballGrow", tr("Grow"), tr("Grows the ball until it touches the line (Ctrl+R)."));
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(3, 3, 3, 3);
    row->addStretch(1);
    row->addWidget(asPart(grow, tr("Grow")));
    row->addSpacing(24);
    row->addWidget(powerText_);
    row->addWidget(asPart(power_, "p"), 2);
    row->addStretch(1);
    panel->addContents(buttons, 0);
    controls_->addHeading(tr("Key"));
    controls_->form().addRow(noteLabel(
        "ballKey", tr("One equation in two unknowns has a line of solutions.\n\n"
                      "The ball holds the points up to some size, as |x₁|ᵖ + |x₂|ᵖ measures it. Where it first touches "
                      "the line is the least solution. For p up to 1 that is on an axis, so it has a zero.\n\n"
                      "Drag the line, its handles or the ball. The arrow keys turn and shift the line.")));
    growing_.setDuration(1800);
    growing_.setEndValue(1.0);

    connect(grow, &QPushButton::clicked, this, &BallPage::run);
    connect(view_, &BallView::edited, this, [this](const BallScene& edited) { stage(edited); });
    connect(power_, &QSlider::valueChanged, this,
            [this](int tenths) { showScene({view_->scene().line, tenths / 10.0, view_->scene().growth}); });
    connect(&growing_, &QVariantAnimation::valueChanged, this, [this](const QVariant& growth) {
        showScene({view_->scene().line, view_->scene().power, growth.toDouble()});
    });
    showScene({});
}

void BallPage::run() {
    growing_.stop();
    growing_.setStartValue(view_->scene().growth < 1 ? view_->scene().growth : 0.0);
    growing_.start();
}

void BallPage::stage(const Scene& staged) {
    validate(std::get<BallScene>(staged));
    growing_.stop();
    showScene(std::get<BallScene>(staged));
}

void BallPage::showScene(const BallScene& scene) {
    const QSignalBlocker quiet(power_);
    power_->setValue(qRound(10 * scene.power));
    powerText_->setText(tr("p = %1").arg(scene.power, 0, 'f', 1));
    view_->setScene(scene);
    emit numbersChanged();
}

Numbers BallPage::numbers() const {
    const Point least = leastSolution(view_->scene());
    return {{"p", QString::number(view_->scene().power)},
            {"x1", coordinateText(least[0])},
            {"x2", coordinateText(least[1])}};
}

} // namespace patchlab::ui
