#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

#include <vector>

class QChart;

namespace patchlab::ui {

struct Curve {
    QString name;
    QColor colour; ///< Invalid for the neutral colour of a reference curve.
    std::vector<double> values;
    bool dashed = false;
};

/// Curves over evenly spaced values.
struct Plot {
    QString title; ///< For a figure's caption.
    QString xLabel;
    QString yLabel;
    double firstX = 1;
    double stepX = 1;
    bool logarithmic = false;
    std::vector<Curve> curves;

    [[nodiscard]] double xAt(int index) const { return firstX + index * stepX; }
};

/// Replaces all that the chart shows.
void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font);

} // namespace patchlab::ui
