#pragma once

#include <string>
#include <vector>

namespace patchlab {

struct CsvColumn {
    std::string name;
    std::vector<double> values;
};

/// A table with a header row and decimal points in any locale. Short columns leave their last cells empty.
/// A name that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string toCsv(const std::vector<CsvColumn>& columns);

} // namespace patchlab
