#pragma once

#include "core/image/image.h"

#include <string>

namespace patchlab {

/// The camera, the lens and the ISO speed, as far as the file names them.
[[nodiscard]] std::vector<std::string> shotDetailsOf(const Image& image);

} // namespace patchlab
