#include "ui/views/plot.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QLogValueAxis>
#include <QValueAxis>

#include <cmath>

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
    int points = 2;
    double lowestPositive = std::numeric_limits<double>::infinity();
    double highest = 0;
};

Extent extentOf(const Plot& plot) {
    Extent extent;
    for (const Curve& curve : plot.curves) {
        extent.points = std::max(extent.points, static_cast<int>(curve.values.size()));
        for (const double value : curve.values) {
            if (value > 0 && std::isfinite(value)) {
                extent.lowestPositive = std::min(extent.lowestPositive, value);
                extent.highest = std::max(extent.highest, value);
            }
        }
    }
    return extent.highest > 0 ? extent : Extent{extent.points, 0.1, 1};
}

QAbstractAxis* verticalAxis(const Plot& plot, const Extent& extent) {
    if (!plot.logarithmic) {
        const double step = roundStep(extent.highest / 5);
        return linearAxis(0, 1.06 * extent.highest, step);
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

} // namespace

void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font) {
    chart.removeAllSeries();
    for (QAbstractAxis* axis : chart.axes()) {
        chart.removeAxis(axis);
        delete axis;
    }
    chart.setBackgroundVisible(false);
    chart.setMargins({0, 0, 6, 0});
    chart.layout()->setContentsMargins(0, 0, 0, 0);
    chart.legend()->layout()->setContentsMargins(0, 0, 0, 0);
    chart.legend()->setFont(font);
    chart.legend()->setLabelBrush(palette.text());
    chart.legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
    if (plot.curves.empty()) {
        return;
    }

    const Extent extent = extentOf(plot);
    QAbstractAxis* across = linearAxis(plot.firstX, plot.xAt(extent.points - 1),
                                       roundStep(plot.stepX * std::max(1.0, extent.points / 8.0)));
    QAbstractAxis* up = verticalAxis(plot, extent);
    addAxis(chart, across, Qt::AlignBottom, plot.xLabel, palette, font);
    addAxis(chart, up, Qt::AlignLeft, plot.yLabel, palette, font);
    for (const Curve& curve : plot.curves) {
        QList<QPointF> points;
        for (int index = 0; index < std::ssize(curve.values); ++index) {
            // One zero on a logarithmic axis would blank the whole chart.
            if (const double value = curve.values[index]; std::isfinite(value) && (value > 0 || !plot.logarithmic)) {
                points.append({plot.xAt(index), value});
            }
        }
        auto* series = new QLineSeries;
        series->setName(curve.name.toHtmlEscaped());
        series->replace(points);
        series->setPointsVisible(points.size() == 1);
        series->setPen(QPen(curve.colour.isValid() ? curve.colour : palette.color(QPalette::PlaceholderText),
                            QFontMetricsF(font).height() / 6.5, curve.dashed ? Qt::DashLine : Qt::SolidLine,
                            Qt::FlatCap));
        chart.addSeries(series);
        series->attachAxis(across);
        series->attachAxis(up);
    }
}

} // namespace patchlab::ui
