#pragma once

#include "core/io/stored_matrix.h"

#include <filesystem>

namespace patchlab {

/// Reads the real matrix `D` of a MATLAB file, or its only matrix.
/// @throws Error naming the cause.
[[nodiscard]] StoredMatrix readMat(const std::filesystem::path& path, std::size_t maxValues);

/// Writes the variable `D` in single precision, as a version 5 file.
/// @throws Error naming the cause.
void writeMat(StoredMatrix matrix, const std::filesystem::path& path);

} // namespace patchlab
