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
    makeRoomForWords();
    setAccessibleDescription(plot_.reading);
    viewport()->update();
}

void PlotView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

std::vector<Figure> PlotView::figures() const {
    const bool atTheEnd =
        plot_.curves.empty() ||
        marker_ >= plot_.xAt(plot_.curves.front(), static_cast<int>(plot_.curves.front().values.size()) - 1);
    return plot_.curves.empty() ? std::vector<Figure>()
                                : std::vector{figureOf(plot_, atTheEnd ? std::nullopt : marker_)};
}

QRect PlotView::readingPlace() const {
    const QRect text = fontMetrics().boundingRect(rect(), Qt::TextWordWrap, plot_.reading);
    const int lines = plot_.reading.isEmpty() ? 0 : text.height();
    return {0, height() - lines, width(), lines};
}

void PlotView::makeRoomForWords() {
    chart()->setMargins({0, legendHeight(plot_, fontMetrics(), width()), 6, readingPlace().height()});
}

void PlotView::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    makeRoomForWords();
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
        if (!curve.thin && index >= 0 && index < std::ssize(curve.values) && !std::isnan(curve.values[index])) {
            lines << (curve.name.isEmpty() ? plot_.yLabel : curve.name).toHtmlEscaped() + ": " +
                         QString::number(curve.values[index], 'g', 4);
        }
    }
    QToolTip::showText(event->globalPosition().toPoint(), lines.join("<br>"), this);
}

void PlotView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    painter->setFont(font());
    if (plot_.curves.empty()) {
        painter->setPen(palette().color(QPalette::PlaceholderText));
        painter->drawText(sceneRect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    paintLegend(*painter, plot_, width(), palette());
    painter->setPen(palette().color(QPalette::Text));
    painter->drawText(readingPlace(), Qt::TextWordWrap, plot_.reading);
    if (marker_) {
        paintMarker(*painter, *chart(), *marker_, palette());
    }
}

} // namespace patchlab::ui
