#include "core/io/csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string rowsToCsv(const std::vector<CsvRow>& rows) {
    std::string table;
    for (const CsvRow& row : rows) {
        std::vector<std::string> cells(row.size());
        std::ranges::transform(row, cells.begin(), [](const CsvCell& cell) {
            const double* number = std::get_if<double>(&cell);
            return number != nullptr ? fmt::format("{:.8g}", *number) : textCell(std::get<std::string>(cell));
        });
        table += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return table;
}

std::string toCsv(const std::vector<CsvColumn>& columns) {
    std::vector<CsvRow> rows(1, CsvRow(columns.size()));
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto& [name, values] = columns[column];
        rows.resize(std::max(rows.size(), values.size() + 1), CsvRow(columns.size()));
        rows[0][column] = name;
        for (std::size_t row = 0; row < values.size(); ++row) {
            rows[row + 1][column] = values[row];
        }
    }
    return rowsToCsv(rows);
}

} // namespace patchlab
