#include "ui/views/ball_view.h"

#include "ui/views/theme.h"

#include <QMouseEvent>

#include <numbers>

namespace patchlab::ui {
namespace {

QTransform planeOnto(const QRectF& area) {
    const double unit = std::min(area.width(), area.height()) / (2 * BallView::reach);
    return {unit, 0, 0, -unit, area.center().x(), area.center().y()};
}

QPointF asPointF(const Point& point) {
    return {point[0], point[1]};
}

void paintLabel(QPainter& painter, QPointF place, Qt::Alignment alignment, const QString& text) {
    painter.drawText(QRectF(place, QSizeF()), static_cast<int>(alignment) | Qt::TextDontClip, text);
}

} // namespace

QString coordinateText(double value) {
    return value == 0 ? "0" : QString::number(value, 'f', 2).replace('-', "−");
}

BallView::BallView() {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void BallView::setScene(const BallScene& scene) {
    scene_ = scene;
    update();
}

QPointF BallView::toWidget(const Point& point) const {
    return planeOnto(rect()).map(asPointF(point));
}

QLineF BallView::line() const {
    return {asPointF(scene_.line[0]), asPointF(scene_.line[1])};
}

QPointF BallView::placeOf(const QMouseEvent& event) const {
    return planeOnto(rect()).inverted().map(event.position());
}

void BallView::draw(QPainter& painter, const QRectF& area, const QPalette& colours) const {
    constexpr int corners = 720; // A multiple of four, so that some lie on the axes.
    const QTransform onto = planeOnto(area);
    const double text = painter.fontMetrics().height();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(area);
    painter.setPen(colours.color(QPalette::PlaceholderText));
    painter.drawLine(onto.map(QLineF(-reach, 0, reach, 0)));
    painter.drawLine(onto.map(QLineF(0, -reach, 0, reach)));
    paintLabel(painter, onto.map(QPointF(reach, 0)), Qt::AlignRight | Qt::AlignTop, "x₁");
    paintLabel(painter, onto.map(QPointF(0, reach)), Qt::AlignRight | Qt::AlignTop, "x₂ ");
    for (const QLineF& tick : {QLineF(1, 0.02, 1, -0.02), QLineF(0.02, 1, -0.02, 1)}) {
        painter.drawLine(onto.map(tick));
        paintLabel(painter, onto.map(tick.p2()), tick.dx() == 0 ? Qt::AlignHCenter : Qt::AlignRight | Qt::AlignVCenter,
                   " 1 ");
    }

    QPolygonF rim;
    for (int corner = 0; corner < corners; ++corner) {
        rim << asPointF(rimOf(scene_, 2 * std::numbers::pi * corner / corners));
    }
    QColor inside = seriesColour(0);
    inside.setAlpha(56);
    painter.setPen(QPen(seriesColour(0), text / 7));
    painter.setBrush(inside);
    painter.drawPolygon(onto.map(rim));

    const QLineF handles = onto.map(line());
    const double beyond = (area.width() + area.height()) / handles.length();
    painter.setPen(QPen(seriesColour(1), text / 6));
    painter.drawLine(handles.pointAt(-beyond), handles.pointAt(beyond));
    painter.setBrush(colours.base());
    for (const QPointF& handle : {handles.p1(), handles.p2()}) {
        painter.drawEllipse(handle, text / 2, text / 2);
    }

    if (const Point least = leastSolution(scene_); scene_.growth == 1) {
        painter.setPen(colours.color(QPalette::Text));
        painter.setBrush(colours.text());
        painter.drawEllipse(onto.map(asPointF(least)), text / 3, text / 3);
        // On the side of the line that is away from the ball.
        const QLineF normal = handles.normalVector().unitVector();
        QPointF out = normal.p2() - normal.p1();
        out *= std::copysign(0.6 * text, QPointF::dotProduct(out, handles.p1() - area.center()));
        paintLabel(painter, onto.map(asPointF(least)) + out,
                   (out.x() < 0 ? Qt::AlignRight : Qt::AlignLeft) | (out.y() < 0 ? Qt::AlignBottom : Qt::AlignTop),
                   QString("(%1, %2)").arg(coordinateText(least[0]), coordinateText(least[1])));
    }
}

void BallView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    draw(painter, rect(), palette());
    if (hasFocus()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom, tr("← → turn the line, ↑ ↓ shift it"));
    }
}

std::vector<Figure> BallView::figures() const {
    return {{tr("The ball"), {460, 460}, Figure::Kind::Drawing, [this](QPainter& painter, const QRectF& place) {
                 draw(painter, place, paletteOf(Theme::Light));
             }}};
}

void BallView::moveLine(const QLineF& wanted) {
    constexpr double leastLength = 0.15;
    const QRectF inView(-reach, -reach, 2 * reach, 2 * reach);
    if (wanted.length() >= leastLength && inView.contains(wanted.p1()) && inView.contains(wanted.p2())) {
        BallScene moved = scene_;
        moved.line = {{{wanted.x1(), wanted.y1()}, {wanted.x2(), wanted.y2()}}};
        emit edited(moved);
    }
}

void BallView::mousePressEvent(QMouseEvent* event) {
    constexpr double near = 0.1;
    const QPointF place = placeOf(*event);
    const QLineF normal = line().normalVector().unitVector();
    fromFirstHandle_ = place - line().p1();
    grip_ = QLineF(place, line().p1()).length() < near                                              ? Grip::First
            : QLineF(place, line().p2()).length() < near                                            ? Grip::Second
            : std::abs(QPointF::dotProduct(fromFirstHandle_, normal.p2() - normal.p1())) < near / 2 ? Grip::Line
                                                                                                    : Grip::Ball;
    setCursor(grip_ == Grip::Ball ? Qt::CrossCursor : Qt::OpenHandCursor);
}

void BallView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF place = placeOf(*event);
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        mousePressEvent(event);
    } else if (grip_ == Grip::Ball) {
        emit edited(grownTo(scene_, {place.x(), place.y()}));
    } else {
        moveLine(grip_ == Grip::First    ? QLineF(place, line().p2())
                 : grip_ == Grip::Second ? QLineF(line().p1(), place)
                                         : line().translated(place - fromFirstHandle_ - line().p1()));
    }
}

void BallView::keyPressEvent(QKeyEvent* event) {
    constexpr double degreesPerKey = 5;
    constexpr double shiftPerKey = 0.05;
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        // About the origin, so that the line keeps its distance from that.
        moveLine(QTransform().rotate(key == Qt::Key_Left ? degreesPerKey : -degreesPerKey).map(line()));
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        moveLine(line().translated(0, key == Qt::Key_Up ? shiftPerKey : -shiftPerKey));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace patchlab::ui
