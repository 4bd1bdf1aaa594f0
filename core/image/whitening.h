#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

namespace patchlab {

/// Through Olshausen and Field's filter f·exp(−(f/0.4)⁴), with f in cycles per pixel, which leaves a photograph about
/// as strong at every frequency. Pixels without data are NaN.
[[nodiscard]] Image whitened(const Image& image, const Progress& progress = {});

} // namespace patchlab
