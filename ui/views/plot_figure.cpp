#include "core/io/csv.h"
#include "ui/views/plot.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>

namespace patchlab::ui {
namespace {

QByteArray csvOf(const Plot& plot) {
    std::vector<CsvColumn> columns{{plot.xLabel.toStdString()}};
    for (const Curve& curve : plot.curves) {
        const std::string name = (curve.name.isEmpty() ? plot.yLabel : curve.name).toStdString();
        for (const CsvColumn& column : {CsvColumn{name + " " + plot.xLabel.toStdString(), curve.xs},
                                        {name, curve.values},
                                        {name + " lowest", curve.lowest},
                                        {name + " highest", curve.highest}}) {
            if (!column.values.empty()) {
                columns.push_back(column);
            }
        }
        for (std::vector<double>& x = columns.front().values; curve.xs.empty() && x.size() < curve.values.size();) {
            x.push_back(plot.xAt(static_cast<int>(x.size())));
        }
    }
    std::erase_if(columns, [](const CsvColumn& column) { return column.values.empty(); });
    return QByteArray::fromStdString(toCsv(columns));
}

} // namespace

Figure figureOf(const Plot& plot, std::optional<double> marker) {
    Figure figure =
        chartFigure(plot.title, plotSize(), [plot, marker](QPainter& painter, QSize size, const QPalette& palette) {
            QGraphicsScene scene;
            auto* chart = new QChart;
            scene.addItem(chart);
            fillChart(*chart, plot, palette, painter.font());
            chart->setMargins({0, legendHeight(plot, painter.fontMetrics(), size.width()), 6, 0});
            chart->resize(size);
            chart->layout()->activate();
            scene.render(&painter, QRectF({}, size), QRectF({}, size));
            paintLegend(painter, plot, size.width(), palette);
            if (marker) {
                paintMarker(painter, *chart, *marker, palette);
            }
        });
    figure.reading = plot.reading;
    figure.csv = csvOf(plot);
    return figure;
}

} // namespace patchlab::ui
