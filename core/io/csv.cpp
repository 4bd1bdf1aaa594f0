#include "core/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace patchlab {
namespace {

std::string textCell(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0) {
        text.insert(0, "'");
    }
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
        return text;
    }
    return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

} // namespace

std::string toCsv(const std::vector<CsvColumn>& columns) {
    std::vector<std::string> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), textCell, &CsvColumn::name);
    std::string table;
    for (std::size_t row = 0; std::ranges::any_of(cells, [](const std::string& cell) { return !cell.empty(); });
         ++row) {
        table += fmt::format("{}\n", fmt::join(cells, ","));
        std::ranges::transform(columns, cells.begin(), [row](const CsvColumn& column) {
            return row < column.values.size() ? fmt::format("{:.8g}", column.values[row]) : std::string();
        });
    }
    return table;
}

} // namespace patchlab
