#pragma once

#include "core/pursuit/ball.h"
#include "ui/views/figure.h"

#include <QWidget>

namespace patchlab::ui {

/// A line of solutions and an ℓp ball. The pointer moves the line, its two handles and the ball's rim, and the arrow
/// keys turn and shift the line.
class BallView : public QWidget, public Printable {
    Q_OBJECT

public:
    static constexpr double reach = 1.6; ///< Of the axes.

    BallView();

    void setScene(const BallScene& scene);
    [[nodiscard]] const BallScene& scene() const { return scene_; }
    [[nodiscard]] std::vector<Figure> figures() const override;
    [[nodiscard]] QPointF toWidget(const Point& point) const;
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 200}; }

signals:
    void edited(const BallScene& scene);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Grip { First, Second, Line, Ball };

    void draw(QPainter& painter, const QRectF& area, const QPalette& colours) const;
    [[nodiscard]] QLineF line() const;
    /// In the plane's own units, as is `line`.
    [[nodiscard]] QPointF placeOf(const QMouseEvent& event) const;
    /// Has no effect if a handle would leave the view or meet the other.
    void moveLine(const QLineF& wanted);

    BallScene scene_;
    Grip grip_ = Grip::Ball;
    QPointF fromFirstHandle_; ///< To where the line was taken hold of.
};

/// Such as "0.90" and "−0.36", and a plain "0" for what is exactly that.
[[nodiscard]] QString coordinateText(double value);

} // namespace patchlab::ui
