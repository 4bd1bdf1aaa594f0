#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <cstdint>

namespace patchlab {

/// Adds white Gaussian noise of deviation `sigma`, in the image's own units, to every channel but alpha.
/// The result holds unclipped floats and keeps the image's peak.
[[nodiscard]] Image addNoise(Image image, double sigma, std::uint64_t seed = 0, const Progress& progress = {});

} // namespace patchlab
