#include "ui/views/split_view.h"

#include <QMouseEvent>
#include <QPainter>

namespace patchlab::ui {

void SplitView::setDivided(bool divided) {
    divided_ = divided;
    update();
}

void SplitView::setFlickered(bool flickered) {
    flickered_ = flickered;
    update();
}

void SplitView::setLabels(const QString& before, const QString& after) {
    before_ = before;
    after_ = after;
    setAccessibleName(after);
    update();
}

double SplitView::boundary() const {
    return flickered_ || layers().size() < 2 ? width() : divided_ ? std::round(share_ * width()) : 0;
}

QRectF SplitView::clipOf(std::size_t layer) const {
    return QRectF(rect()).adjusted(layer == 0 ? 0 : boundary(), 0, 0, 0);
}

bool SplitView::onDivider(QPointF position) const {
    return showsDivider() && !drawing() && std::abs(position.x() - boundary()) <= 14;
}

void SplitView::moveDivider(double share) {
    share_ = std::clamp(share, 0.01, 0.99);
    update();
}

void SplitView::mousePressEvent(QMouseEvent* event) {
    holdingDivider_ = onDivider(event->position());
    ImageView::mousePressEvent(event);
}

void SplitView::mouseMoveEvent(QMouseEvent* event) {
    if (holdingDivider_ && event->buttons() != Qt::NoButton) {
        moveDivider(event->position().x() / width());
    } else {
        setCursor(onDivider(event->position()) ? Qt::SplitHCursor : (drawing() ? Qt::CrossCursor : Qt::ArrowCursor));
        ImageView::mouseMoveEvent(event);
    }
}

void SplitView::keyPressEvent(QKeyEvent* event) {
    const int direction = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
    if (event->key() == Qt::Key_Space) {
        setFlickered(true);
    } else if (direction != 0 && event->modifiers().testFlag(Qt::ShiftModifier)) {
        moveDivider(share_ + 0.05 * direction);
    } else {
        ImageView::keyPressEvent(event);
    }
}

void SplitView::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
        setFlickered(false);
    }
}

void SplitView::focusOutEvent(QFocusEvent* /*event*/) {
    setFlickered(false);
}

void SplitView::paintOverlay(QPainter& painter) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    if (layers().size() > 1 && boundary() < width() && layers().back().bounds() != layers().front().bounds()) {
        painter.setPen(QPen(QColor(0xffb000), 1, Qt::DashLine));
        painter.drawRect(toWidget().mapRect(QRectF(layers().back().bounds())));
    }
    if (showsDivider()) {
        const QPointF knob(boundary(), height() / 2.0);
        painter.setPen(QColor(0, 0, 0, 110));
        painter.setBrush(Qt::white);
        painter.drawRect(QRectF(boundary() - 1.5, -1, 3, height() + 2));
        painter.drawEllipse(knob, 12, 12);
        painter.setBrush(Qt::black);
        for (const int side : {-1, 1}) {
            painter.drawPolygon(
                QPolygonF({knob + QPointF(3 * side, -4), knob + QPointF(3 * side, 4), knob + QPointF(8 * side, 0)}));
        }
    }
    if (boundary() > 0 && !layers().empty()) {
        paintLabel(painter, before_, Qt::AlignLeft | Qt::AlignTop);
    }
    if (boundary() < width()) {
        paintLabel(painter, after_, Qt::AlignRight | Qt::AlignTop);
    }
}

} // namespace patchlab::ui
