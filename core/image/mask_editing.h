#pragma once

#include "core/image/mask.h"

namespace patchlab {

/// The image with NaN in all but alpha where the mask says so.
/// @throws Error if the mask has another size, or covers everything.
[[nodiscard]] Image withGaps(Image image, const Mask& mask);

/// The mask, or an empty one of the image's size, with this share of all pixels erased at random as well.
[[nodiscard]] Mask erasedAtRandom(const Mask& mask, const Image& image, double share, std::uint64_t seed);

/// The same with a stroke of a round brush through some pixels, each given as x and y.
[[nodiscard]] Mask painted(const Mask& mask, const Image& image, std::span<const std::pair<int, int>> stroke,
                           int diameter);

} // namespace patchlab
