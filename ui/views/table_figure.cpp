#include "ui/views/table_figure.h"

#include "core/io/csv.h"

#include <QPalette>

namespace patchlab::ui {
namespace {

struct PrintedCell {
    QString text;
    QVariant ground;
    QVariant ink;
};
using PrintedRows = std::vector<std::vector<PrintedCell>>;

/// The first column is as wide as its words. The others share the rest, and type shrinks where that is too little.
void paintTable(QPainter& painter, QSize size, const QPalette& palette, const PrintedRows& rows) {
    constexpr int padding = 14;
    std::vector<double> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] =
                std::max<double>(widths[column], painter.fontMetrics().horizontalAdvance(row[column].text) + padding);
        }
    }
    const bool coloured = rows.back().back().ground.isValid();
    if (coloured) {
        std::fill(widths.begin() + 1, widths.end(), *std::max_element(widths.begin() + 1, widths.end()));
    }
    const double needed = std::reduce(widths.begin(), widths.end());
    const double scale = std::min(1.0, size.width() / needed);
    const double spare = (size.width() / scale - needed) / static_cast<double>(widths.size() - 1);
    const double shared = size.height() / scale / static_cast<double>(rows.size());
    const double height = coloured ? shared : std::min(shared, 2.0 * painter.fontMetrics().height());
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (QRectF place(0, 0, 0, height); const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const auto& [text, ground, ink] = row[column];
            place = {column == 0 ? 0 : place.right(), place.top(), widths[column] + (column == 0 ? 0 : spare), height};
            painter.fillRect(place.adjusted(0, 0, -1, -1), ground.value<QBrush>());
            painter.setPen(ink.isValid() ? ink.value<QBrush>().color() : palette.color(QPalette::Text));
            painter.drawText(place, Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignHCenter), text);
        }
        if (!coloured) {
            painter.setPen(palette.color(QPalette::Mid));
            painter.drawLine(QLineF(0, place.bottom() - 1, place.right(), place.bottom() - 1));
        }
        place.translate(0, height);
    }
}

} // namespace

std::vector<Figure> figuresOfTable(const QAbstractItemModel& model, const QString& title, bool rowHeaders) {
    if (model.rowCount() == 0 || model.columnCount() < (rowHeaders ? 1 : 2)) {
        return {};
    }
    PrintedRows rows(model.rowCount() + 1);
    std::vector<CsvRow> values(rows.size());
    for (int row = -1; row < model.rowCount(); ++row) {
        for (int column = rowHeaders ? -1 : 0; column < model.columnCount(); ++column) {
            const QModelIndex index = model.index(row, column);
            const QVariant text = row < 0 && column < 0 ? QVariant()
                                  : row < 0             ? model.headerData(column, Qt::Horizontal)
                                  : column < 0          ? model.headerData(row, Qt::Vertical)
                                                        : index.data();
            rows[row + 1].push_back({text.toString(), index.data(Qt::BackgroundRole), index.data(Qt::ForegroundRole)});
            values[row + 1].emplace_back(text.toString().toStdString());
        }
    }
    const QSize size(620, std::min(460, (rowHeaders ? 44 : 34) * static_cast<int>(rows.size())));
    Figure figure = chartFigure(title, size, [rows](QPainter& painter, QSize room, const QPalette& palette) {
        paintTable(painter, room, palette, rows);
    });
    figure.csv = QByteArray::fromStdString(rowsToCsv(values));
    return {figure};
}

} // namespace patchlab::ui
