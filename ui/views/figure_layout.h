#pragma once

#include "ui/views/figure.h"

namespace patchlab::ui {

/// Where figures lie on a sheet. Each has a caption's height below it.
struct FigurePlaces {
    static constexpr int captionHeight = 28;

    QSize sheet;
    std::vector<std::pair<const Figure*, QRectF>> places; ///< In reading order.
};

/// In their order, in rows of at most `columns` squares of that `side`.
[[nodiscard]] FigurePlaces placeInRows(const std::vector<Figure>& figures, int columns, int side);

/// In the rows or columns that make most of the sheet.
[[nodiscard]] FigurePlaces placeOnSheet(const std::vector<Figure>& figures, QSize sheet);

} // namespace patchlab::ui
