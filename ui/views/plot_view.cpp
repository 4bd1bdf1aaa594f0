#include "ui/views/plot_view.h"

#include <QToolTip>

namespace patchlab::ui {

PlotView::PlotView(QString placeholder, QWidget* parent) : QChartView(parent), placeholder_(std::move(placeholder)) {
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setMouseTracking(true);
    refill();
}

void PlotView::setPlot(Plot plot) {
    plot_ = std::move(plot);
    refill();
}

void PlotView::setMarker(std::optional<double> x) {
    marker_ = x;
    viewport()->update();
}

void PlotView::refill() {
    setBackgroundBrush(palette().base());
    fillChart(*chart(), plot_, palette(), font());
    viewport()->update();
}

void PlotView::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        refill();
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    if (plot_.curves.empty() || !chart()->plotArea().contains(event->position())) {
        QToolTip::hideText();
        return;
    }
    const double x = chart()->mapToValue(event->position()).x();
    const int even = qRound((x - plot_.firstX) / plot_.stepX);
    const QString place =
        plot_.ticks.value(even, QString::number(plot_.curves.front().xs.empty() ? plot_.xAt(even) : x, 'g', 4));
    QStringList lines{"<b>" + (plot_.xLabel + " " + place).toHtmlEscaped() + "</b>"};
    for (const Curve& curve : plot_.curves) {
        const auto index = curve.xs.empty() ? even : std::ranges::lower_bound(curve.xs, x) - curve.xs.begin();
        if (index >= 0 && index < std::ssize(curve.values) && !std::isnan(curve.values[index])) {
            lines << (curve.name.isEmpty() ? plot_.yLabel : curve.name).toHtmlEscaped() + ": " +
                         QString::number(curve.values[index], 'g', 4);
        }
    }
    QToolTip::showText(event->globalPosition().toPoint(), lines.join("<br>"), this);
}

void PlotView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (plot_.curves.empty()) {
        painter->setFont(font());
        painter->setPen(palette().color(QPalette::PlaceholderText));
        painter->drawText(sceneRect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    } else if (marker_) {
        const double x = chart()->mapToPosition({*marker_, 1}).x();
        painter->setPen(palette().color(QPalette::PlaceholderText));
        painter->drawLine(QLineF(x, chart()->plotArea().top(), x, chart()->plotArea().bottom()));
    }
}

} // namespace patchlab::ui
