#pragma once

#include "core/kernels/grid.h"
#include "core/noise/noise_model.h"

namespace patchlab {

/// A region of some channels, in units in which the noise is the same at every brightness. Red, green and blue become
/// the orthonormal opponent planes (1,1,1), (1,0,−1) and (1,−2,1).
[[nodiscard]] std::vector<Grid> stabilise(const Image& image, const ChannelNoise& noise, const Region& region);

/// Turns `denoised`, the cleaned planes of `region`, back into the image's units. Writes the part `kept` of the region
/// to `output`, whose corner lies at `outputRegion`'s in the image. Pixels that are not finite are copied.
void restore(std::vector<Grid> denoised, const Image& image, const ChannelNoise& noise, const Region& region,
             const Region& kept, Image& output, const Region& outputRegion);

/// Means of 2×2 pixels. White noise stays white, at half the deviation.
[[nodiscard]] Grid halved(const Grid& plane);

} // namespace patchlab
