#pragma once

#include "core/pipeline/parameters.h"

namespace patchlab {

/// none, auto or a width. The picture of a point is its bytes after a zero, which no argument can hold.
[[nodiscard]] Parameter::Field psfField();
[[nodiscard]] Parameter::Field opticsField();
[[nodiscard]] Parameter::Field voxelField();

} // namespace patchlab
