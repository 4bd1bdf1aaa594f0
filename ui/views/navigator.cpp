#include "ui/views/navigator.h"

#include <QMouseEvent>
#include <QPainter>

#include <utility>

namespace patchlab::ui {

Navigator::Navigator(ImageView& view, Viewport& viewport) : QWidget(&view), view_(view), viewport_(viewport) {
    setObjectName("navigator");
    hide();
    connect(&view, &ImageView::visibleRegionChanged, this, &Navigator::follow);
}

void Navigator::setPicture(const Layer& layer) {
    if (std::exchange(layer_, layer) != layer) {
        small_ = {};
        follow(view_.toWidget().inverted().mapRect(QRectF(view_.rect())).toAlignedRect());
    }
}

QTransform Navigator::upright() const {
    return uprightTransform(layer_.bounds().size(), layer_.picture->image().info().orientation);
}

double Navigator::scale() const {
    constexpr double side = 120;
    return side / std::max(layer_.bounds().width(), layer_.bounds().height());
}

void Navigator::follow(const QRect& visible) {
    setVisible(layer_.picture != nullptr);
    if (!layer_.picture) {
        return;
    }
    visible_ = visible.adjusted(-1, -1, 1, 1).contains(layer_.bounds()) ? QRect() : visible & layer_.bounds();
    if (!visible_.isEmpty() && small_.isNull()) {
        const QSize size = (QSizeF(upright().mapRect(layer_.bounds()).size()) * scale()).toSize().expandedTo({1, 1});
        small_ = layer_.render(size, upright() * QTransform::fromScale(scale(), scale()));
    }
    setAccessibleName(tr("%1%").arg(qRound(100 * view_.zoom())));
    setAttribute(Qt::WA_TransparentForMouseEvents, visible_.isEmpty());
    const QSize picture = visible_.isEmpty() ? QSize(0, 0) : small_.size();
    resize(std::max(picture.width(), fontMetrics().horizontalAdvance(accessibleName()) + 12),
           picture.height() + fontMetrics().height() + 4);
    move(view_.width() - width() - 6, view_.height() - height() - 6);
    update();
}

void Navigator::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0, 0, 0, 175));
    painter.setPen(Qt::white);
    painter.drawText(rect().adjusted(0, 0, 0, -2), Qt::AlignHCenter | Qt::AlignBottom, accessibleName());
    if (!visible_.isEmpty()) {
        painter.drawImage(0, 0, small_);
        painter.setPen(QPen(QColor(0xffb000), 2));
        painter.drawRect((upright() * QTransform::fromScale(scale(), scale())).mapRect(QRectF(visible_)));
    }
}

void Navigator::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Navigator::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton && !visible_.isEmpty()) {
        viewport_.setView({{view_.zoom(), event->position().x() / scale(), event->position().y() / scale()}});
    }
}

} // namespace patchlab::ui
