#pragma once

#include "core/learning/recovery.h"
#include "core/workflow/run.h"

namespace patchlab {

/// For each run, the fewest settings that tell it from the others, such as "K-SVD, S = 5". Runs that are alike are
/// numbered.
[[nodiscard]] std::vector<std::string> distinguishingNames(std::span<const RunSettings> runs);
[[nodiscard]] std::vector<std::string> distinguishingNames(std::span<const RecoveryOptions> runs);

/// One row per run: its name, its settings and its figures.
[[nodiscard]] std::string runsCsv(std::span<const RunRecord> runs);

/// The depth at which errors are compared: the largest S of any run, as far as all were measured.
[[nodiscard]] int sharedDepth(std::span<const RunRecord* const> runs);

} // namespace patchlab
