#pragma once

#include "core/io/stored_matrix.h"

#include <string>
#include <string_view>

namespace patchlab {

/// Parses a NumPy file that holds a two-dimensional array of float32, float64 or integers.
/// @throws Error naming the cause.
[[nodiscard]] StoredMatrix decodeNpy(std::string_view bytes);

/// A NumPy file of float32 in C order.
[[nodiscard]] std::string encodeNpy(const StoredMatrix& matrix);

} // namespace patchlab
