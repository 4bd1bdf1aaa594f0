#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace patchlab {

/// Sorts files into sequences: those of one folder whose names differ in one number alone, in the order of that
/// number. Of several numbers the one counts that makes the longest sequence, so channels named by number stay apart.
/// Returns indices into `files`; each is in one sequence.
[[nodiscard]] std::vector<std::vector<std::size_t>> numberedSequences(std::span<const std::filesystem::path> files);

} // namespace patchlab
