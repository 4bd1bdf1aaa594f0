#pragma once

#include "core/image/mask.h"
#include "core/image/strength_map.h"

namespace patchlab {

/// The image with NaN in all but alpha where the mask says so.
/// @throws Error if the mask has another size, or covers everything.
[[nodiscard]] Image withGaps(Image image, const Mask& mask);

/// The mask, or an empty one of the image's size, with this share of all pixels erased at random as well.
[[nodiscard]] Mask erasedAtRandom(const Mask& mask, const Image& image, double share, std::uint64_t seed);

/// The pixels that a round brush goes through, each as x and y.
using Stroke = std::span<const std::pair<int, int>>;

/// The same with a stroke.
[[nodiscard]] Mask painted(const Mask& mask, const Image& image, Stroke stroke, int diameter);

/// The map with a soft stroke of this `share` of the strength. A first stroke of the whole strength spares all the
/// rest.
[[nodiscard]] StrengthMap painted(const StrengthMap& map, const Image& image, Stroke stroke, int diameter,
                                  double share);

[[nodiscard]] StrengthMap inverted(const StrengthMap& map, const Image& image);

} // namespace patchlab
