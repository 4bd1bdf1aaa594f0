#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// White noise can be read off directly wherever a brightness has plain blocks (Ponomarenko et al. 2007). There is a
/// reading for each point of the first curve of `guess`, whose shape the other channels share.
[[nodiscard]] Testimony readPlainBlocks(const Survey& survey, const Account& guess);

} // namespace patchlab
