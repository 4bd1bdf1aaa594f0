#include "ui/views/plot.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QLogValueAxis>
#include <QScatterSeries>
#include <QValueAxis>

#include <cmath>
#include <ranges>

namespace patchlab::ui {
namespace {

/// The smallest of 1, 2 and 5 times a power of ten that is at least `step`.
double roundStep(double step) {
    const double decade = std::pow(10, std::floor(std::log10(step)));
    const double digit = step / decade;
    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

QValueAxis* linearAxis(double from, double to, double step) {
    auto* axis = new QValueAxis;
    axis->setRange(from, to);
    axis->setTickType(QValueAxis::TicksDynamic);
    axis->setTickAnchor(0);
    axis->setTickInterval(step);
    axis->setLabelFormat("%g");
    return axis;
}

struct Extent {
    double lastX = 0;
    double lowestPositive = std::numeric_limits<double>::infinity();
    double highest = 0;
    double lowest = std::numeric_limits<double>::infinity();
};

Extent extentOf(const Plot& plot) {
    Extent extent;
    for (const Curve& curve : plot.curves) {
        const auto count = static_cast<int>(curve.values.size());
        extent.lastX = std::max(extent.lastX, count > 0 ? plot.xAt(curve, count - 1) : 0);
        for (const std::vector<double>* values : {&curve.values, &curve.lowest, &curve.highest}) {
            for (const double value : *values) {
                extent.lowest = std::isfinite(value) ? std::min(extent.lowest, value) : extent.lowest;
                if (value > 0 && std::isfinite(value)) {
                    extent.lowestPositive = std::min(extent.lowestPositive, value);
                    extent.highest = std::max(extent.highest, value);
                }
            }
        }
    }
    extent.lastX = extent.lastX > plot.firstX ? extent.lastX : plot.xAt(1);
    return extent.highest > 0 ? extent : Extent{extent.lastX, 0.1, 1, std::min(0.0, extent.lowest)};
}

QAbstractAxis* horizontalAxis(const Plot& plot, const Extent& extent) {
    if (plot.ticks.isEmpty()) {
        const double leastStep = plot.curves.front().xs.empty() ? plot.stepX : 0;
        return linearAxis(plot.firstX, extent.lastX, roundStep(std::max(leastStep, (extent.lastX - plot.firstX) / 7)));
    }
    auto* axis = new QCategoryAxis;
    axis->setRange(plot.xAt(0) - plot.stepX / 4, plot.xAt(static_cast<int>(plot.ticks.size()) - 1) + plot.stepX / 4);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    for (int index = 0; index < plot.ticks.size(); ++index) {
        axis->append(plot.ticks[index].toHtmlEscaped(), plot.xAt(index));
    }
    return axis;
}

QLineSeries* lineThrough(const Plot& plot, const Curve& curve, const std::vector<double>& values, QObject* parent) {
    QList<QPointF> points;
    for (int index = 0; index < std::ssize(values); ++index) {
        // One zero on a logarithmic axis would blank the whole chart.
        if (const double value = values[index]; std::isfinite(value) && (value > 0 || !plot.logarithmic)) {
            points.append({plot.xAt(curve, index), value});
        }
    }
    auto* series = new QLineSeries(parent);
    series->replace(points);
    series->setPointsVisible(points.size() == 1 || !plot.ticks.isEmpty());
    return series;
}

QAbstractAxis* verticalAxis(const Plot& plot, const Extent& extent) {
    if (!plot.logarithmic) {
        const double span = std::max(extent.highest - (plot.fromZero ? 0 : extent.lowest), 1e-3 * extent.highest);
        return linearAxis(plot.fromZero ? 0 : extent.lowest - 0.06 * span, extent.highest + 0.06 * span,
                          roundStep(span / 5));
    }
    const double top = std::ceil(std::log10(extent.highest) + 1e-9);
    const double decades = top - std::floor(std::log10(extent.lowestPositive));
    const double decadesPerTick = std::ceil(decades / 5);
    auto* axis = new QLogValueAxis;
    axis->setBase(std::pow(10, decadesPerTick));
    // Slightly past the decades, or rounding may drop their labels.
    axis->setRange(0.99 * std::pow(10, top - decades), 1.01 * std::pow(10, top));
    axis->setLabelFormat("%g");
    axis->setMinorTickCount(decadesPerTick == 1 ? 8 : 0);
    return axis;
}

void addAxis(QChart& chart, QAbstractAxis* axis, Qt::Alignment side, const QString& title, const QPalette& palette,
             const QFont& font) {
    axis->setTitleText(title);
    axis->setTitleFont(font);
    axis->setLabelsFont(font);
    axis->setTitleBrush(palette.placeholderText());
    axis->setLabelsBrush(palette.text());
    axis->setTruncateLabels(false);
    axis->setLinePenColor(palette.color(QPalette::Mid));
    axis->setGridLineColor(palette.color(QPalette::Mid));
    axis->setMinorGridLineColor(palette.color(QPalette::AlternateBase));
    chart.addAxis(axis, side);
}

QPen penOf(const Curve& curve, const QPalette& palette, const QFont& font) {
    return {curve.colour.isValid() ? curve.colour : palette.color(QPalette::PlaceholderText),
            QFontMetricsF(font).height() / (curve.thin ? 16 : 6.5), curve.dashed ? Qt::DashLine : Qt::SolidLine,
            Qt::FlatCap};
}

/// Each named curve with the place of its entry, in centred lines.
std::vector<std::pair<const Curve*, QRect>> legendEntries(const Plot& plot, const QFontMetrics& metrics, int width) {
    const int line = metrics.height();
    std::vector<std::pair<const Curve*, QRect>> entries;
    for (QPoint next; const Curve& curve : plot.curves) {
        if (!curve.name.isEmpty()) {
            const QSize size(std::min(width, metrics.horizontalAdvance(curve.name) + 5 * line / 2), line);
            next = next.x() + size.width() > width ? QPoint(0, next.y() + line) : next;
            entries.emplace_back(&curve, QRect(next, size));
            next.rx() += size.width();
        }
    }
    for (int shift = 0, top = -1; auto& [curve, place] : std::views::reverse(entries)) {
        shift = std::exchange(top, place.top()) != place.top() ? (width - place.right()) / 2 : shift;
        place.translate(shift, 0);
    }
    return entries;
}

} // namespace

int legendHeight(const Plot& plot, const QFontMetrics& metrics, int width) {
    const auto entries = legendEntries(plot, metrics, width);
    return entries.empty() ? 0 : entries.back().second.bottom() + 2;
}

void paintLegend(QPainter& painter, const Plot& plot, int width, const QPalette& palette) {
    const int line = painter.fontMetrics().height();
    for (const auto& [curve, place] : legendEntries(plot, painter.fontMetrics(), width)) {
        painter.setPen(penOf(*curve, palette, painter.font()));
        painter.drawLine(
            QLineF(place.left(), place.center().y() + 1, place.left() + 1.5 * line, place.center().y() + 1));
        painter.setPen(palette.color(QPalette::Text));
        painter.drawText(place.adjusted(9 * line / 5, 0, 0, 0), Qt::AlignVCenter, curve->name);
    }
}

void paintMarker(QPainter& painter, QChart& chart, double x, const QPalette& palette) {
    const double across = chart.mapToPosition({x, 1}).x();
    painter.setPen(palette.color(QPalette::PlaceholderText));
    painter.drawLine(QLineF(across, chart.plotArea().top(), across, chart.plotArea().bottom()));
}

void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font) {
    chart.removeAllSeries();
    for (QAbstractAxis* axis : chart.axes()) {
        chart.removeAxis(axis);
        delete axis;
    }
    chart.setBackgroundVisible(false);
    chart.setMargins({0, 0, 6, 0});
    chart.layout()->setContentsMargins(0, 0, 0, 0);
    chart.legend()->hide();
    if (plot.curves.empty()) {
        return;
    }

    const Extent extent = extentOf(plot);
    QAbstractAxis* across = horizontalAxis(plot, extent);
    QAbstractAxis* up = verticalAxis(plot, extent);
    addAxis(chart, across, Qt::AlignBottom, plot.xLabel, palette, font);
    addAxis(chart, up, Qt::AlignLeft, plot.yLabel, palette, font);
    const auto add = [&](QAbstractSeries* series) {
        chart.addSeries(series);
        series->attachAxis(across);
        series->attachAxis(up);
    };
    for (const Curve& curve : plot.curves) {
        const QColor colour = penOf(curve, palette, font).color();
        if (!curve.lowest.empty()) {
            auto* band = new QAreaSeries;
            band->setUpperSeries(lineThrough(plot, curve, curve.highest, band));
            band->setLowerSeries(lineThrough(plot, curve, curve.lowest, band));
            band->setPen(Qt::NoPen);
            band->setBrush(QColor(colour.red(), colour.green(), colour.blue(), 56));
            add(band);
        }
        QLineSeries* line = lineThrough(plot, curve, curve.values, nullptr);
        line->setPen(penOf(curve, palette, font));
        add(line);
        if (!curve.dots.isEmpty()) {
            auto* dots = new QScatterSeries;
            dots->replace(curve.dots);
            dots->setBrush(colour);
            dots->setPen(QPen(palette.color(QPalette::Base)));
            dots->setMarkerSize(QFontMetricsF(font).height() / 2);
            add(dots);
        }
    }
}

} // namespace patchlab::ui
