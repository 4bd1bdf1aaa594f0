#pragma once

#include <QObject>
#include <QSizeF>
#include <QTransform>

#include <array>
#include <optional>

namespace patchlab::ui {

/// Which part of an image is in view. Panes that share one zoom and pan together.
class Viewport : public QObject {
    Q_OBJECT

public:
    enum class Shape { Stroke, Box, Line };

    using QObject::QObject;

    /// Fits the image unless it has the size and orientation of the one before.
    void setImage(QSize storedSize, int exifOrientation);
    void fit();
    /// `zoom` is in screen pixels per image pixel. What lies under `anchor` stays there.
    void zoomTo(double zoom, QSizeF pane, QPointF anchor);
    /// The zoom and the upright pixel in the middle. Nothing while the image is fitted.
    [[nodiscard]] std::optional<std::array<double, 3>> view() const;
    void setView(const std::optional<std::array<double, 3>>& view);
    void pan(QPointF screenPixels, QSizeF pane);
    /// While the diameter is above zero, dragging paints in place of panning. One `holder` has the brush at a time.
    void setBrush(int diameter, const QObject* holder);
    /// The next drag in any pane draws that shape, and `drawn` gets its ends in stored pixels.
    void askFor(Shape shape, std::function<void(const QLine&)> drawn);
    void finishDrawing(const QPolygon& storedPixels);

    [[nodiscard]] bool drawing() const { return brush_ > 0 || drawn_; }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] int brush() const { return brush_; }
    [[nodiscard]] double zoom(QSizeF pane) const;
    /// From stored pixels to the screen pixels of a pane, on whose grid they land at whole zooms.
    [[nodiscard]] QTransform toPane(QSizeF pane) const;

signals:
    void changed();
    void brushTaken(const QObject* holder);
    void stroked(const QPolygon& storedPixels);

private:
    [[nodiscard]] double fittingZoom(QSizeF pane) const;
    [[nodiscard]] QPointF centre(QSizeF pane) const;

    QTransform upright_;
    QSizeF size_; ///< Upright.
    std::optional<double> zoom_;
    QPointF centre_;
    int brush_ = 0;
    const QObject* holder_ = nullptr;
    Shape shape_ = Shape::Stroke;
    std::function<void(const QLine&)> drawn_;
};

/// From the stored pixels of an image to the upright ones.
[[nodiscard]] QTransform uprightTransform(QSize storedSize, int exifOrientation);

} // namespace patchlab::ui
