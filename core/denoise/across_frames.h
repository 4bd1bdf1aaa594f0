#pragma once

#include "core/denoise/scales.h"

namespace patchlab {

/// A neighbour's noise, in units of the variance of the frame's.
struct NeighbourNoise {
    double variance = 1;
    double shared = 0; ///< The part that the two have in common.
};

/// The stabilised planes of the frames on each side of one, the nearest first, made when they are asked for.
struct FrameSides {
    std::array<std::vector<NeighbourNoise>, 2> noise;
    std::function<std::vector<Grid>(int side, int index)> planesOf;
};

/// Splits a frame into two parts with all but independent noise, and denoises each. One is the mean of the frame and of
/// its neighbours, which are moved onto it and weighted by how well they match at each place: it has little noise. The
/// other is what the frame alone shows: it has little signal, but holds any event of this one frame. Where no
/// neighbour matches, the first part is the frame and the second is nothing.
/// `field`, unless it is empty, scales the noise at each pixel.
[[nodiscard]] std::vector<Grid> removeNoiseAcross(std::vector<Grid> planes, const FrameSides& sides, cv::Point origin,
                                                  std::span<const PlaneNoise> noise, const MethodSetup& setup,
                                                  const Progress& progress, const Grid& field);

} // namespace patchlab
