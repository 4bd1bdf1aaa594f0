#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Squares spread evenly over the image that hold about a megapixel together, or the whole of a smaller image.
/// What is learned or estimated from them takes the same time at any size.
[[nodiscard]] std::vector<Region> sampleRegions(const Image& image);

/// The whole squares of this side in a region, or in all the sample regions of an image, row by row.
[[nodiscard]] std::vector<Region> tilesOf(const Region& region, int side);
[[nodiscard]] std::vector<Region> sampleTiles(const Image& image, int side);

/// Some thousands of a channel's values, from all over the image, without those that lack data or are invisible.
[[nodiscard]] std::vector<float> sampleValues(const Image& image, int channel);

} // namespace patchlab
