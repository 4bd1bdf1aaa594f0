#include "core/workflow/decay_table.h"

#include "core/io/csv.h"

#include <numeric>

namespace patchlab {

std::string decayCsv(const std::vector<NamedDecay>& curves) {
    std::vector<CsvColumn> columns{{"rank", {}}};
    for (const auto& [name, decay] : curves) {
        const std::string prefix = name.empty() ? name : name + " ";
        columns.push_back({prefix + "coefficient", decay.coefficients});
        columns.push_back({prefix + "residual", decay.residuals});
        columns.push_back({prefix + "error", decay.errors});
        columns.front().values.resize(std::max(columns.front().values.size(), decay.errors.size()));
    }
    std::iota(columns.front().values.begin(), columns.front().values.end(), 1);
    return toCsv(columns);
}

} // namespace patchlab
