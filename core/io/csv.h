#pragma once

#include <string>
#include <variant>
#include <vector>

namespace patchlab {

using CsvCell = std::variant<std::string, double>;
using CsvRow = std::vector<CsvCell>;

/// Numbers get decimal points in any locale. Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string rowsToCsv(const std::vector<CsvRow>& rows);

struct CsvColumn {
    std::string name;
    std::vector<double> values;
};

/// The same with a header row. Short columns leave their last cells empty.
[[nodiscard]] std::string toCsv(const std::vector<CsvColumn>& columns);

} // namespace patchlab
