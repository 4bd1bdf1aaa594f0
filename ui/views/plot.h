#pragma once

#include "ui/views/figure.h"

#include <QPalette>

#include <vector>

class QChart;

namespace patchlab::ui {

struct Curve {
    QString name;
    QColor colour; ///< Invalid for the neutral colour of a reference curve.
    std::vector<double> values;
    bool dashed = false;
    std::vector<double> xs;     ///< Of the values, if they are not evenly spaced.
    std::vector<double> lowest; ///< With `highest`, a band around the values.
    std::vector<double> highest;
    QList<QPointF> dots; ///< The measurements behind the curve.
    bool thin = false;   ///< One of many in the background.
};

/// Curves without a name are left out of the legend.
struct Plot {
    QString title; ///< For a figure's caption.
    QString xLabel;
    QString yLabel;
    double firstX = 1;
    double stepX = 1;
    bool logarithmic = false;
    std::vector<Curve> curves;
    QStringList ticks; ///< Names for the evenly spaced values, in place of their numbers.
    bool fromZero = true;
    QString reading; ///< One plain line that says what it shows here.

    [[nodiscard]] double xAt(int index) const { return firstX + index * stepX; }
    [[nodiscard]] double xAt(const Curve& curve, int index) const {
        return curve.xs.empty() ? xAt(index) : curve.xs[index];
    }
};

/// Replaces all that the chart shows. That has no legend, since Qt's cuts names short where this one takes more lines.
void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font);
[[nodiscard]] int legendHeight(const Plot& plot, const QFontMetrics& metrics, int width);
void paintLegend(QPainter& painter, const Plot& plot, int width, const QPalette& palette);
/// A vertical line at `x`.
void paintMarker(QPainter& painter, QChart& chart, double x, const QPalette& palette);

[[nodiscard]] Figure figureOf(const Plot& plot, std::optional<double> marker = {});

} // namespace patchlab::ui
