#pragma once

#include "core/noise/transform/stabiliser.h"

// A sensor's noise has a mean of zero in the light. A camera's tone curve then stretches its dark side, so the mean of
// a developed colour lies below the truth: shadows are too dark, and green, as red and blue are noisier. The median
// passes any curve unchanged, and shows whether that has happened.

namespace patchlab {

/// From 0, if the noise of these windows of a colour picture is even about its mean, to 1, if its median lies as far
/// above that as a gamma curve would put it.
[[nodiscard]] double darkeningOf(const Image& image, std::span<const StableRegion> windows,
                                 std::span<const ChannelNoise> noise);

/// Lifts the `means` that were found for `noisy` by a share of what such a curve has taken. `black` is the level of no
/// light. Where no noise was removed, nothing changes.
void undoDarkening(double share, const ChannelNoise& noise, double black, const Levels& levels, const cv::Mat1f& noisy,
                   cv::Mat1f means);

} // namespace patchlab
