#pragma once

#include "core/denoise/frame_merging.h"
#include "core/denoise/scales.h"

namespace patchlab {

/// Merges a frame with its neighbours in time, or else in depth, and denoises the two parts. A mean over time is merged
/// with the same means of the next slices in turn. A slice of a volume is then filtered again, in patches with depth.
/// `field`, unless it is empty, scales the noise at each pixel.
[[nodiscard]] std::vector<Grid> removeNoiseAcross(std::vector<Grid> planes, const FrameSides& sides, cv::Point origin,
                                                  std::span<const PlaneNoise> noise, const MethodSetup& setup,
                                                  const Progress& progress, const Grid& field);

} // namespace patchlab
