#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"

namespace patchlab {

/// The grey level, 0 to 255, of each value: zero is mid-grey and ±`extent` are white and black.
[[nodiscard]] std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values, float extent);

/// The same with the largest magnitude as the extent, as atoms are drawn.
[[nodiscard]] std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values);

/// The atoms side by side in a nearly square 8-bit picture, magnified without smoothing.
[[nodiscard]] Image mosaicImage(const Dictionary& dictionary);

} // namespace patchlab
