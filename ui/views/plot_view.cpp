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
    const int index = qRound((chart()->mapToValue(event->position()).x() - plot_.firstX) / plot_.stepX);
    QStringList lines{QString("<b>%1 %2</b>").arg(plot_.xLabel).arg(plot_.xAt(index))};
    for (const Curve& curve : plot_.curves) {
        if (index >= 0 && index < std::ssize(curve.values) && !std::isnan(curve.values[index])) {
            lines << curve.name.toHtmlEscaped() + ": " + QString::number(curve.values[index], 'g', 3);
        }
    }
    QToolTip::showText(event->globalPosition().toPoint(), lines.join("<br>"), this);
}

void PlotView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (plot_.curves.empty()) {
        painter->setFont(font());
        painter->setPen(palette().color(QPalette::PlaceholderText));
        painter->drawText(sceneRect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    }
}

} // namespace patchlab::ui
