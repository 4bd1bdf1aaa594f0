#include "ui/views/ring.h"

#include <QEvent>
#include <QPainter>

namespace patchlab::ui {

Ring::Ring(QWidget* parent) : QWidget(parent) {
    setObjectName("ring");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Ring::surround(QWidget* target) {
    target_ = target;
    for (QWidget* holder = target; holder != nullptr && holder != parent(); holder = holder->parentWidget()) {
        holder->installEventFilter(this);
    }
    follow();
}

void Ring::follow() {
    constexpr int margin = 3;
    setVisible(target_ && target_->isVisibleTo(parentWidget()));
    if (target_) {
        const QRect inner(target_->mapTo(parentWidget(), QPoint()), target_->size());
        setGeometry(inner.adjusted(-margin, -margin, margin, margin) & parentWidget()->rect());
        raise();
    }
}

bool Ring::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (std::ranges::count(std::array{QEvent::Move, QEvent::Resize, QEvent::Show, QEvent::Hide}, event->type()) > 0) {
        QMetaObject::invokeMethod(this, &Ring::follow, Qt::QueuedConnection);
    }
    return false;
}

void Ring::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0xf0a000), 3));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7);
}

} // namespace patchlab::ui
