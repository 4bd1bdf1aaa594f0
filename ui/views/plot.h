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

/// Curves over consecutive whole numbers.
struct Plot {
    QString xLabel;
    QString yLabel;
    int firstX = 1;
    bool logarithmic = false;
    std::vector<Curve> curves;
};

/// Replaces all that the chart shows.
void fillChart(QChart& chart, const Plot& plot, const QPalette& palette, const QFont& font);

} // namespace patchlab::ui
