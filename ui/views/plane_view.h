#pragma once

#include "core/learning/plane.h"

#include <QWidget>

namespace patchlab::ui {

/// Signals as dots in the colour of the atom that they chose, and atoms as arrows that the pointer or the keys turn.
class PlaneView : public QWidget {
    Q_OBJECT

public:
    PlaneView();

    void setStep(PlaneStep step);
    /// From 0 to 1: how many of the residuals have been laid end to end at the tips of the arrows.
    void setSummed(double share);

    [[nodiscard]] const PlaneStep& step() const { return step_; }
    [[nodiscard]] double summed() const { return summed_; }
    [[nodiscard]] QPointF toWidget(std::span<const float> point) const;
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 200}; }

signals:
    void turned(int atom, double degrees);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] double radius() const;
    /// −1 if no arrow is near.
    [[nodiscard]] int atomNear(QPointF position) const;
    void paintSignals(QPainter& painter, int atom) const;
    void paintAtom(QPainter& painter, int atom) const;

    PlaneStep step_;
    double summed_ = 0;
    int active_ = -1; ///< Under the pointer, or chosen by the keys.
};

/// From the x axis, against the clock.
[[nodiscard]] double degreesOf(std::span<const float> atom);

} // namespace patchlab::ui
