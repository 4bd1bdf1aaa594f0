#include "ui/views/figure_layout.h"

#include <numeric>
#include <span>

namespace patchlab::ui {
namespace {

constexpr int figureGap = 14;
constexpr double narrowestChart = 0.7; ///< Of the width that it would like.
constexpr int rowExtra = FigurePlaces::captionHeight + figureGap;

using FigureRow = std::vector<const Figure*>;

bool stretches(const Figure* figure) {
    return figure->kind == Figure::Kind::Chart;
}

double aspectOf(const Figure* figure) {
    return 1.0 * figure->size.width() / figure->size.height();
}

double roomIn(const FigureRow& row, int width) {
    return width - figureGap * (static_cast<double>(row.size()) + 1);
}

/// That at which the row is as wide as the sheet, and its charts as narrow as they bear.
double fullHeight(const FigureRow& row, int width) {
    double rigid = 0;
    double room = roomIn(row, width);
    for (const Figure* figure : row) {
        rigid += stretches(figure) ? 0 : aspectOf(figure);
        room -= stretches(figure) ? narrowestChart * figure->size.width() : 0;
    }
    return room < 0 ? 0 : rigid > 0 ? room / rigid : std::numeric_limits<double>::infinity();
}

/// Charts share what the others leave. Without any, the row is centred.
void appendRow(FigurePlaces& placed, const FigureRow& row, double top, double height) {
    double left = roomIn(row, placed.sheet.width());
    double wanted = 0;
    for (const Figure* figure : row) {
        left -= stretches(figure) ? 0 : height * aspectOf(figure);
        wanted += stretches(figure) ? figure->size.width() : 0;
    }
    const double spare = wanted > 0 ? 0 : left / static_cast<double>(row.size());
    double x = figureGap + spare / 2;
    for (const Figure* figure : row) {
        const double width = stretches(figure) ? left * figure->size.width() / wanted : height * aspectOf(figure);
        placed.places.emplace_back(figure, QRectF(x, top, width, height));
        x += width + figureGap + spare;
    }
}

/// Rows of pictures come first, and rows with charts share the height that is left.
FigurePlaces placeRows(const std::vector<FigureRow>& rows, QSize sheet) {
    constexpr double lowestChart = 170;
    double room = sheet.height() - figureGap / 2.0 - rowExtra * static_cast<double>(rows.size());
    double rigid = 0;
    int charts = 0;
    for (const FigureRow& row : rows) {
        const bool chart = std::ranges::any_of(row, stretches);
        charts += chart ? 1 : 0;
        rigid += chart ? 0 : fullHeight(row, sheet.width());
    }
    const double scale = rigid > 0 ? std::min(1.0, (room - charts * lowestChart) / rigid) : 1;
    std::vector<double> heights;
    for (const FigureRow& row : rows) {
        const double full = fullHeight(row, sheet.width());
        heights.push_back(std::ranges::any_of(row, stretches) ? std::min(full, (room - scale * rigid) / charts)
                                                              : scale * full);
    }
    room -= std::reduce(heights.begin(), heights.end());
    FigurePlaces placed{sheet};
    double top = figureGap + room / 2;
    for (std::size_t index = 0; index < rows.size() && std::ranges::min(heights) > 0; ++index) {
        appendRow(placed, rows[index], top, heights[index]);
        top += heights[index] + rowExtra;
    }
    return placed;
}

/// The others fill a grid on the left, and the charts stand above each other on the right.
FigurePlaces placeBeside(std::span<const Figure* const> rigid, std::span<const Figure* const> charts, int columns,
                         QSize sheet) {
    const auto pitchFor = [&](std::size_t rows) {
        return (sheet.height() - figureGap / 2.0) / static_cast<double>(rows);
    };
    const double pitch = pitchFor((rigid.size() + columns - 1) / columns);
    const double side = pitch - rowExtra;
    const double left = figureGap + columns * (side + figureGap);
    FigurePlaces placed{sheet};
    for (int index = 0; const Figure* figure : rigid) {
        const auto [row, column] = std::div(index++, columns);
        QRectF place({}, QSizeF(figure->size).scaled(side, side, Qt::KeepAspectRatio));
        place.moveCenter({figureGap + column * (side + figureGap) + side / 2, figureGap + row * pitch + side / 2});
        placed.places.emplace_back(figure, place);
    }
    for (int index = 0; const Figure* chart : charts) {
        const double step = pitchFor(charts.size());
        const QRectF place(left, figureGap + index++ * step, sheet.width() - left - figureGap, step - rowExtra);
        if (place.width() < narrowestChart * chart->size.width()) {
            return {sheet};
        }
        placed.places.emplace_back(chart, place);
    }
    return placed;
}

/// Roots favour sheets on which no figure is tiny. A chart gains nothing from being much flatter or taller than it
/// likes.
double worthOf(const FigurePlaces& placed) {
    constexpr double stretch = 1.5;
    double worth = 0;
    for (const auto& [figure, place] : placed.places) {
        worth += std::sqrt(std::min(place.width(), stretch * aspectOf(figure) * place.height()) *
                           std::min(place.height(), stretch * place.width() / aspectOf(figure)));
    }
    return worth;
}

} // namespace

FigurePlaces placeInRows(const std::vector<Figure>& figures, int columns, int side) {
    constexpr double wide = 1.7; // Such a chart has its row to itself.
    std::vector<FigureRow> rows;
    for (int used = columns; const Figure& figure : figures) {
        const int span = stretches(&figure) && aspectOf(&figure) > wide ? columns : 1;
        used = used + span > columns ? (rows.emplace_back(), span) : used + span;
        rows.back().push_back(&figure);
    }
    FigurePlaces placed{{columns * (side + figureGap) + figureGap, figureGap}};
    for (const FigureRow& row : rows) {
        const bool alone = row.size() == 1 && stretches(row.front());
        const double full = std::ranges::any_of(row, stretches) ? side : fullHeight(row, placed.sheet.width());
        const int height = alone ? std::min(side, row.front()->size.height()) : qFloor(std::min<double>(side, full));
        appendRow(placed, row, placed.sheet.height(), height);
        placed.sheet.rheight() += height + rowExtra;
    }
    return placed;
}

FigurePlaces placeOnSheet(const std::vector<Figure>& figures, QSize sheet) {
    FigureRow all;
    std::ranges::transform(figures, std::back_inserter(all), [](const Figure& figure) { return &figure; });
    std::ranges::stable_sort(all, {}, stretches);
    FigurePlaces best{sheet};
    const auto count = static_cast<std::ptrdiff_t>(all.size());
    for (std::ptrdiff_t first = 1; first <= count; ++first) {
        for (std::ptrdiff_t second = first; second <= count; ++second) {
            std::vector<FigureRow> rows{{all.begin(), all.begin() + first},
                                        {all.begin() + first, all.begin() + second},
                                        {all.begin() + second, all.end()}};
            std::erase(rows, FigureRow());
            const FigurePlaces placed = placeRows(rows, sheet);
            best = worthOf(placed) > worthOf(best) ? placed : best;
        }
    }
    const auto charts = std::ranges::find_if(all, stretches);
    for (int columns = 1; columns <= charts - all.begin() && charts != all.end(); ++columns) {
        const FigurePlaces placed = placeBeside({all.begin(), charts}, {charts, all.end()}, columns, sheet);
        best = worthOf(placed) > worthOf(best) ? placed : best;
    }
    return best.places.empty() ? placeInRows(figures, 3, sheet.width() / 3) : best;
}

} // namespace patchlab::ui
