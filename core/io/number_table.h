#pragma once

#include "core/io/image_file.h"
#include "core/io/signal_file.h"

#include <string_view>

namespace patchlab {

/// The numbers of a CSV file as spreadsheets and scripts write it, one signal in each row. Titles, a header and
/// columns of names or row numbers are left out, and what could have been data is mentioned.
/// @throws Error naming the row that is ragged or holds something else.
[[nodiscard]] SignalMatrix parseNumberTable(std::string_view bytes, const TableSkips& skips, Warnings& warnings);

} // namespace patchlab
