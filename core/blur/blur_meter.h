#pragma once

#include "core/blur/psf.h"
#include "core/noise/noise_model.h"

namespace patchlab {

/// A Gaussian that is read from the picture's stars or beads, or else from its steepest edges. Empty for a sharp one.
[[nodiscard]] Psf measuredPsf(const Image& image, const ChannelNoise& noise);

/// The same from the one star or bead at a pixel, or near it.
/// @throws Error if there is none, or it is clipped or sharp already.
[[nodiscard]] Psf psfOfStar(const Image& image, int x, int y);

} // namespace patchlab
