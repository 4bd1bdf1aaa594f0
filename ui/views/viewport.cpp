#include "ui/views/viewport.h"

#include "core/image/orientation.h"

#include <QImage>

#include <array>
#include <cmath>
#include <utility>

namespace patchlab::ui {

QTransform uprightTransform(QSize storedSize, int exifOrientation) {
    const auto [mirrorsX, mirrorsY, transposes] = orientationOf(exifOrientation);
    const QTransform turn = QTransform::fromScale(mirrorsX ? -1 : 1, mirrorsY ? -1 : 1) *
                            (transposes ? QTransform(0, 1, 1, 0, 0, 0) : QTransform());
    return QImage::trueMatrix(turn, storedSize.width(), storedSize.height());
}

void Viewport::setImage(QSize storedSize, int exifOrientation) {
    const QTransform upright = uprightTransform(storedSize, exifOrientation);
    const QSizeF size = upright.mapRect(QRectF(QPointF(), storedSize)).size();
    if (upright != upright_ || size != size_) {
        upright_ = upright;
        size_ = size;
        fit();
    }
}

void Viewport::fit() {
    zoom_.reset();
    emit changed();
}

std::optional<std::array<double, 3>> Viewport::view() const {
    return zoom_ ? std::optional(std::array{*zoom_, centre_.x(), centre_.y()}) : std::nullopt;
}

void Viewport::setView(const std::optional<std::array<double, 3>>& view) {
    zoom_ = view ? std::optional(view->front()) : std::nullopt;
    centre_ = view ? QPointF(view->at(1), view->at(2)) : centre_;
    emit changed();
}

double Viewport::fittingZoom(QSizeF pane) const {
    if (size_.isEmpty() || pane.isEmpty()) {
        return 1;
    }
    return std::min(pane.width() / size_.width(), pane.height() / size_.height());
}

double Viewport::zoom(QSizeF pane) const {
    return zoom_.value_or(fittingZoom(pane));
}

QPointF Viewport::centre(QSizeF pane) const {
    const QSizeF visible = pane / zoom(pane);
    const auto keepInside = [](double wanted, double extent, double shown) {
        return shown >= extent ? extent / 2 : std::clamp(wanted, shown / 2, extent - shown / 2);
    };
    return {keepInside(centre_.x(), size_.width(), visible.width()),
            keepInside(centre_.y(), size_.height(), visible.height())};
}

void Viewport::zoomTo(double newZoom, QSizeF pane, QPointF anchor) {
    const QPointF fromMiddle = anchor - QPointF(pane.width(), pane.height()) / 2;
    const QPointF anchored = centre(pane) + fromMiddle / zoom(pane);
    zoom_ = std::clamp(newZoom, std::min(1.0, fittingZoom(pane)), 64.0);
    centre_ = anchored - fromMiddle / *zoom_;
    emit changed();
}

void Viewport::pan(QPointF screenPixels, QSizeF pane) {
    centre_ = centre(pane) - screenPixels / zoom(pane);
    emit changed();
}

QTransform Viewport::toPane(QSizeF pane) const {
    const double scale = zoom(pane);
    const QPointF origin = QPointF(pane.width(), pane.height()) / 2 - centre(pane) * scale;
    return upright_ * QTransform(scale, 0, 0, scale, std::round(origin.x()), std::round(origin.y()));
}

void Viewport::setBrush(int diameter, const QObject* holder) {
    if (diameter > 0 || holder == holder_) {
        brush_ = diameter;
        holder_ = holder;
    }
    if (diameter > 0) {
        emit brushTaken(holder);
    }
}

void Viewport::askFor(Shape shape, std::function<void(const QLine&)> drawn) {
    shape_ = shape;
    drawn_ = std::move(drawn);
}

void Viewport::finishDrawing(const QPolygon& storedPixels) {
    shape_ = Shape::Stroke;
    if (const auto drawn = std::exchange(drawn_, {})) {
        drawn({storedPixels.front(), storedPixels.back()});
    } else {
        emit stroked(storedPixels);
    }
}

} // namespace patchlab::ui
