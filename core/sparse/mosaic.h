#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"

namespace patchlab {

/// The grey level, 0 to 255, of each value: zero is mid-grey and ±`extent` are white and black.
[[nodiscard]] std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values, float extent);

/// The same with the largest magnitude as the extent, as atoms are drawn.
[[nodiscard]] std::vector<std::uint8_t> signedGreyLevels(std::span<const float> values);

/// Those of an atom, or of its negative if `negated` has an entry that says so.
[[nodiscard]] std::vector<std::uint8_t> atomGreyLevels(const Dictionary& dictionary, int atom,
                                                       const std::vector<bool>& negated = {});

/// The atoms side by side in a nearly square 8-bit picture, magnified without smoothing.
/// `cells` gives the atom in each cell, or −1, if they are not to be in order. `negated` goes by atom.
[[nodiscard]] Image mosaicImage(const Dictionary& dictionary, std::span<const int> cells = {},
                                const std::vector<bool>& negated = {}, int largestSide = 768);

/// The same for atoms that are no patches: each is a curve about its zero line.
[[nodiscard]] Image curvesImage(const Dictionary& dictionary);

} // namespace patchlab
