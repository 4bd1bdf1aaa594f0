#include "ui/views/plane_view.h"

#include "ui/views/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace patchlab::ui {
namespace {

constexpr QRgb planeResidualColour = 0xcc3f8f;

void paintArrow(QPainter& painter, const QLineF& shaft, const QPen& pen) {
    QLineF barb(shaft.p2(), shaft.p1());
    barb.setLength(4.5 * pen.widthF());
    painter.setPen(pen);
    painter.drawLine(shaft);
    painter.setPen(QPen(pen.color(), pen.widthF(), Qt::SolidLine, Qt::RoundCap));
    for (const double turn : {22, -44}) {
        barb.setAngle(barb.angle() + turn);
        painter.drawLine(barb);
    }
}

} // namespace

double degreesOf(std::span<const float> atom) {
    return QLineF(0, 0, atom[0], -atom[1]).angle();
}

PlaneView::PlaneView() {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void PlaneView::setStep(PlaneStep step) {
    step_ = std::move(step);
    active_ = active_ < std::ssize(step_.updates) ? active_ : -1;
    setSummed(0);
}

void PlaneView::setSummed(double share) {
    summed_ = share;
    update();
}

PlaneView::Circle::Circle(const QRectF& area, const QFontMetrics& metrics)
    : centre(area.center()), radius(std::min(area.width(), area.height()) / 2 - 1.6 * metrics.height()) {}

QPointF PlaneView::toWidget(std::span<const float> point) const {
    return Circle(rect(), fontMetrics()).at(point);
}

void PlaneView::paintSignals(QPainter& painter, const Circle& circle, int atom, const QPalette& colours) const {
    const AtomUpdate& terms = step_.updates[atom];
    const double dot = std::max(2.5, circle.radius / 75) * (atom == active_ ? 1.4 : 1);
    for (int n = 0; const UpdateTerm& term : terms.examples) {
        const QPointF place = circle.at(term.signal);
        const bool added = n++ < summed_ * static_cast<double>(terms.choosers);
        painter.setPen(added ? QPen(QColor(planeResidualColour), 1.5) : QPen(colours.color(QPalette::Mid)));
        painter.drawLine(place, place - circle.at(term.residual) + circle.centre);
        painter.setPen(Qt::NoPen);
        painter.setBrush(seriesColour(atom));
        painter.drawEllipse(place, dot, dot);
    }
}

/// The sum is drawn in units of the atom's own part, so it starts at the arrow's tip.
void PlaneView::paintAtom(QPainter& painter, const Circle& circle, int atom) const {
    const AtomUpdate& terms = step_.updates[atom];
    const QPointF origin = circle.centre;
    const QPointF tip = circle.at(terms.before);
    const double weight = std::max(3.0, circle.radius / 70);
    painter.setPen(QPen(seriesColour(atom), 1, Qt::DotLine));
    painter.drawLine(origin, 2 * origin - tip);
    paintArrow(painter, {origin, tip},
               QPen(seriesColour(atom), weight * (atom == active_ ? 1.5 : 1), Qt::SolidLine, Qt::RoundCap));
    painter.drawText(QRectF(tip + (tip - origin) * (0.9 * painter.fontMetrics().height() / circle.radius), QSizeF()),
                     Qt::AlignCenter | Qt::TextDontClip, QString("ψ") + QChar(0x2081 + atom));
    if (summed_ == 0 || terms.choosers == 0) {
        return;
    }
    QPointF sum;
    double own = 0;
    for (int n = 0; const UpdateTerm& term : terms.examples) {
        own += std::abs(term.correlation);
        if (n++ < summed_ * static_cast<double>(terms.choosers)) {
            sum += std::copysign(1, term.correlation) * (circle.at(term.residual) - origin);
        }
    }
    paintArrow(painter, {tip, tip + sum / own}, QPen(QColor(planeResidualColour), 0.8 * weight));
    painter.setPen(QPen(seriesColour(atom), weight / 2, Qt::DashLine));
    painter.drawLine(origin, tip + sum / own);
}

void PlaneView::draw(QPainter& painter, const QRectF& area, const QPalette& colours) const {
    const Circle circle(area, painter.fontMetrics());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colours.color(QPalette::Mid));
    painter.drawEllipse(circle.centre, circle.radius, circle.radius);
    for (int atom = 0; atom < std::ssize(step_.updates); ++atom) {
        paintSignals(painter, circle, atom, colours);
    }
    for (int atom = 0; atom < std::ssize(step_.updates); ++atom) {
        paintAtom(painter, circle, atom);
    }
}

void PlaneView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    draw(painter, rect(), palette());
}

std::vector<Figure> PlaneView::figures() const {
    return {{tr("The plane"), {460, 460}, Figure::Kind::Drawing, [this](QPainter& painter, const QRectF& place) {
                 draw(painter, place, paletteOf(Theme::Light));
             }}};
}

int PlaneView::atomNear(QPointF position) const {
    int nearest = -1;
    double least = 25; // Degrees.
    for (int atom = 0; atom < std::ssize(step_.updates); ++atom) {
        const double apart = std::abs(std::remainder(
            QLineF(QRectF(rect()).center(), position).angle() - degreesOf(step_.updates[atom].before), 360));
        nearest = apart < least ? atom : nearest;
        least = std::min(least, apart);
    }
    return nearest;
}

void PlaneView::mousePressEvent(QMouseEvent* event) {
    active_ = atomNear(event->position());
    update();
}

void PlaneView::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        mousePressEvent(event);
        setCursor(active_ >= 0 ? Qt::OpenHandCursor : Qt::ArrowCursor);
    } else if (active_ >= 0) {
        emit turned(active_, QLineF(QRectF(rect()).center(), event->position()).angle());
    }
}

void PlaneView::keyPressEvent(QKeyEvent* event) {
    constexpr int degreesPerKey = 5;
    const auto count = static_cast<int>(step_.updates.size());
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        active_ = (active_ + (key == Qt::Key_Down ? 1 : 2 * count - 1)) % count;
        update();
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        active_ = std::max(0, active_);
        emit turned(active_,
                    degreesOf(step_.updates[active_].before) + (key == Qt::Key_Left ? degreesPerKey : -degreesPerKey));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace patchlab::ui
