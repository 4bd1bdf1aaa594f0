#pragma once

#include "core/sparse/decay.h"

#include <string>

namespace patchlab {

struct NamedDecay {
    std::string name; ///< Goes before the column names; may be empty.
    Decay decay;
};

/// One row per rank, and each curve's coefficient, residual and error.
[[nodiscard]] std::string decayCsv(const std::vector<NamedDecay>& curves);

} // namespace patchlab
