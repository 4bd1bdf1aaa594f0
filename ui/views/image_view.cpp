#include "ui/views/image_view.h"
#include "ui/views/mosaic.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <QPainterPath>
#include <cmath>
#include <utility>

namespace patchlab::ui {

ImageView::ImageView(Viewport& viewport, QWidget* parent) : QWidget(parent), viewport_(viewport) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&viewport, &Viewport::changed, this, &ImageView::followViewport);
}

void ImageView::followViewport() {
    rendered_.clear();
    update();
    readOut();
    emit visibleRegionChanged(toWidget().inverted().mapRect(QRectF(rect())).toAlignedRect());
}

void ImageView::resizeEvent(QResizeEvent* /*event*/) {
    followViewport();
}

void ImageView::setMarker(const QRect& marker) {
    marker_ = marker;
    update();
}

void ImageView::setSpots(const QPolygon& spots) {
    spots_ = spots;
    update();
}

void ImageView::setTint(const QImage& tint, int side) {
    tint_ = tint;
    tintSide_ = side;
    update();
}

void ImageView::setAperture(const QRect& storedPixels) {
    aperture_ = storedPixels;
    update();
}

void ImageView::setVeil(const QImage& veil, const QRectF& area) {
    veil_ = veil;
    veilArea_ = area;
    update();
}

void ImageView::setLine(const QLine& storedPixels) {
    line_ = storedPixels;
    update();
}

void ImageView::paintDrawing(QPainter& painter) const {
    const QTransform toCentres = QTransform::fromTranslate(0.5, 0.5) * toWidget();
    const QPolygonF points = toCentres.map(QPolygonF(stroke_));
    painter.setPen(QPen(QColor(0xffb000), 2));
    if (!line_.isNull()) {
        painter.drawLine(toCentres.map(QLineF(line_)));
    }
    if (points.isEmpty()) {
        return;
    }
    if (viewport_.shape() == Viewport::Shape::Box) {
        painter.drawRect(QRectF(points.front(), points.back()).normalized());
    } else if (viewport_.shape() == Viewport::Shape::Line) {
        painter.drawLine(points.front(), points.back());
    } else {
        painter.setPen(QPen(QColor(255, 176, 0, 90), viewport_.brush() * zoom() / devicePixelRatioF(), Qt::SolidLine,
                            Qt::RoundCap, Qt::RoundJoin));
        points.size() == 1 ? painter.drawPoints(points) : painter.drawPolyline(points);
    }
}

void ImageView::paintMarks(QPainter& painter) const {
    painter.save();
    painter.setTransform(toWidget());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    if (!veil_.isNull()) {
        QPainterPath rim;
        rim.addRect(layers_.front().bounds());
        rim.addRect(veilArea_ & layers_.front().bounds());
        painter.fillPath(rim, QColor(0, 0, 0, 130));
        painter.drawImage(veilArea_, veil_);
    }
    painter.setClipRect(layers_.front().bounds());
    painter.drawImage(QRect(QPoint(), tint_.size() * tintSide_), tint_);
    painter.restore();
    paintDrawing(painter);
    if (!aperture_.isEmpty()) {
        for (const QPen& pen : {QPen(Qt::black, 3), QPen(QColor(0x56b4e9), 1.5)}) {
            painter.setPen(pen);
            painter.drawRect(toWidget().mapRect(QRectF(aperture_)));
        }
    }
    painter.setPen(QPen(QColor(0xffb000), 1.5));
    const double radius = 4 + zoom();
    for (const QPointF centre : toWidget().map(QPolygonF(spots_).translated(0.5, 0.5))) {
        painter.drawEllipse(centre, radius, radius);
    }
    if (!marker_.isEmpty()) {
        for (const QPen& pen : {QPen(Qt::black, 5), QPen(QColor(0xffb000), 2.5)}) {
            painter.setPen(pen);
            painter.drawRect(toWidget().mapRect(QRectF(marker_)).adjusted(-2, -2, 2, 2));
        }
    }
}

void ImageView::setLayers(std::vector<Layer> layers) {
    std::erase_if(layers, [](const Layer& layer) { return !layer.picture; });
    if (layers != layers_) {
        layers_ = std::move(layers);
        readOut();
        rendered_.clear();
        update();
    }
}

std::vector<Figure> ImageView::figuresIn(QSize pane) const {
    const QRect inView = viewport_.toPane(pane).inverted().mapRect(QRectF({}, pane)).toAlignedRect();
    std::vector<Figure> all;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        if (const QRect part = inView & layers_[index].bounds(); !part.isEmpty()) {
            all.push_back(figureOf(layers_[index], captionOf(index), part, marker_));
            all.back().kind = result_ || index > 0 ? Figure::Kind::After : Figure::Kind::Before;
        }
    }
    return all;
}

void ImageView::setCaption(const QString& caption) {
    caption_ = caption;
    setAccessibleName(caption);
    update();
}

void ImageView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

QSize ImageView::paneSize() const {
    return size() * devicePixelRatioF();
}

QTransform ImageView::toWidget() const {
    return viewport_.toPane(paneSize()) * QTransform::fromScale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
}

QPoint ImageView::storedPixelAt(QPointF position) const {
    const QPointF stored = toWidget().inverted().map(position);
    return {qFloor(stored.x()), qFloor(stored.y())};
}

double ImageView::zoom() const {
    return viewport_.zoom(paneSize());
}

void ImageView::zoomTo(double zoom) {
    viewport_.zoomTo(zoom, paneSize(), QRectF(QPointF(), paneSize()).center());
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), surround());
    if (layers_.empty()) {
        paintHint(painter, *this, placeholder_);
    }
    if (rendered_.empty() || rendered_.front().size() != paneSize()) {
        rendered_.clear();
        for (const Layer& layer : layers_) {
            rendered_.push_back(layer.render(paneSize(), viewport_.toPane(paneSize())));
            rendered_.back().setDevicePixelRatio(devicePixelRatioF());
        }
    }
    for (std::size_t index = 0; index < rendered_.size(); ++index) {
        painter.setClipRect(clipOf(index));
        if (layers_[index].picture->image().info().alpha) {
            painter.fillRect(toWidget().mapRect(QRectF(layers_[index].bounds())), palette().mid());
        }
        painter.drawImage(0, 0, rendered_[index]);
    }
    painter.setClipping(false);
    if (!layers_.empty()) {
        paintMarks(painter);
    }
    paintOverlay(painter);
    paintLabel(painter, caption_, Qt::AlignLeft | Qt::AlignTop);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(QPen(palette().highlight(), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect().adjusted(1, 1, -1, -1));
    }
}

void ImageView::paintLabel(QPainter& painter, const QString& text, Qt::Alignment corner) const {
    if (text.isEmpty()) {
        return;
    }
    const int flags = static_cast<int>(corner) | Qt::TextWordWrap;
    const QRect box = fontMetrics().boundingRect(rect().adjusted(10, 7, -10, -7), flags, text);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 175));
    painter.drawRoundedRect(box.adjusted(-6, -3, 6, 3), 4, 4);
    painter.setPen(Qt::white);
    painter.drawText(box, flags, text);
}

void ImageView::wheelEvent(QWheelEvent* event) {
    viewport_.zoomTo(zoom() * std::exp2(event->angleDelta().y() / 360.0), paneSize(),
                     event->position() * devicePixelRatioF());
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    lastPosition_ = event->position();
    dragged_ = false;
    if (drawing() && event->button() == Qt::LeftButton && !layers_.empty()) {
        stroke_ = {storedPixelAt(event->position())};
        update();
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - lastPosition_;
    if (!stroke_.isEmpty()) {
        stroke_.append(storedPixelAt(event->position()));
        update();
    } else if (event->buttons() != Qt::NoButton &&
               (dragged_ || moved.manhattanLength() >= QApplication::startDragDistance())) {
        dragged_ = true;
        lastPosition_ = event->position();
        viewport_.pan(moved * devicePixelRatioF(), paneSize());
    }
    pointer_ = event->position();
    readOut();
    if (const QPoint pixel = storedPixelAt(event->position());
        !layers_.empty() && layers_.front().bounds().contains(pixel)) {
        emit hovered(pixel);
    }
}

void ImageView::readOut() {
    if (!pointer_) {
        return;
    }
    const QPoint pixel = storedPixelAt(*pointer_);
    QString readout;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        const QString values = layers_[index].valuesAt(pixel);
        if (!values.isEmpty() && clipOf(index).contains(*pointer_)) {
            readout =
                tr("x %1, y %2:  %3     zoom %4%").arg(pixel.x()).arg(pixel.y()).arg(values).arg(qRound(100 * zoom()));
        }
    }
    emit pointedAt(readout);
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    const QPoint pixel = storedPixelAt(event->position());
    if (!stroke_.isEmpty()) {
        viewport_.finishDrawing(std::exchange(stroke_, {}));
        update();
    } else if (!dragged_ && event->button() == Qt::LeftButton && !layers_.empty() &&
               layers_.front().bounds().contains(pixel)) {
        emit clicked(pixel);
    }
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPointF direction((key == Qt::Key_Left) - (key == Qt::Key_Right),
                            (key == Qt::Key_Up) - (key == Qt::Key_Down));
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit clicked(storedPixelAt(QRectF(rect()).center()));
    } else if (direction.isNull()) {
        QWidget::keyPressEvent(event);
    } else {
        viewport_.pan(direction * 64, paneSize());
    }
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    emit pointedAt({});
}

} // namespace patchlab::ui
