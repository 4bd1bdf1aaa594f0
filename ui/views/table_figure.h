#pragma once

#include "ui/views/figure.h"

#include <QAbstractItemModel>

namespace patchlab::ui {

/// The cells with their colours, under the columns' headers. `rowHeaders` adds those of the rows. None if it is empty.
[[nodiscard]] std::vector<Figure> figuresOfTable(const QAbstractItemModel& model, const QString& title,
                                                 bool rowHeaders);

} // namespace patchlab::ui
