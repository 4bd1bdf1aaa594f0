#pragma once

#include "core/learning/plane.h"
#include "ui/views/figure.h"

#include <QWidget>

namespace patchlab::ui {

/// Signals as dots in the colour of the atom that they chose, and atoms as arrows that the pointer or the keys turn.
class PlaneView : public QWidget, public Printable {
    Q_OBJECT

public:
    PlaneView();

    void setStep(PlaneStep step);
    /// From 0 to 1: how many of the residuals have been laid end to end at the tips of the arrows.
    void setSummed(double share);

    [[nodiscard]] const PlaneStep& step() const { return step_; }
    [[nodiscard]] std::vector<Figure> figures() const override;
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
    /// The unit circle on a surface.
    struct Circle {
        Circle(const QRectF& area, const QFontMetrics& metrics);
        [[nodiscard]] QPointF at(std::span<const float> point) const {
            return centre + radius * QPointF(point[0], -point[1]);
        }

        QPointF centre;
        double radius;
    };

    void draw(QPainter& painter, const QRectF& area, const QPalette& colours) const;
    /// −1 if no arrow is near.
    [[nodiscard]] int atomNear(QPointF position) const;
    void paintSignals(QPainter& painter, const Circle& circle, int atom, const QPalette& colours) const;
    void paintAtom(QPainter& painter, const Circle& circle, int atom) const;

    PlaneStep step_;
    double summed_ = 0;
    int active_ = -1; ///< Under the pointer, or chosen by the keys.
};

/// From the x axis, against the clock.
[[nodiscard]] double degreesOf(std::span<const float> atom);

} // namespace patchlab::ui
