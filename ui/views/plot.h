#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <QPointF>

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

    [[nodiscard]] double xAt(int index) const { return firstX + index * stepX; }
    [[nodiscard]] double xAt(const Curve& curve, int index) const {
        return curve.xs.empty() ? xAt(index) : curve.xs[index];
    }
};

/// Replaces all that the chart shows.
void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font);

} // namespace patchlab::ui
