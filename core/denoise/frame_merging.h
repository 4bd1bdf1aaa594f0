#pragma once

#include "core/denoise/sides.h"
#include "core/noise/model/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// A neighbour's noise, in units of the variance of the frame's.
struct NeighbourNoise {
    double variance = 1;
    double shared = 0; ///< The part that the two have in common.
};

/// The stabilised planes of a frame's neighbours, made when they are asked for.
struct FrameSides {
    PerSide<NeighbourNoise> noise;
    std::function<std::vector<Grid>(int side, int index)> planesOf;
    double sliceStep = 1; ///< In pixels.

    [[nodiscard]] bool has(int pair) const { return !noise.at(pair).empty() || !noise.at(pair + 1).empty(); }
};

/// A frame in two parts with all but independent noise. Their variances are shares of the frame's.
struct MergedFrame {
    /// Of the frame and of its neighbours, which are moved onto it and weighted by how well they match at each place.
    std::vector<Grid> mean;
    std::vector<Grid> own; ///< What the frame alone shows. It has little signal, but holds any event of this one frame.
    cv::Mat1f meanVariance;
    cv::Mat1f ownVariance;
    cv::Mat1f others;      ///< The neighbours' weight, where the frame's is 1.
    double mostOthers = 0; ///< That where all match.
    cv::Mat1f events;      ///< From 0 to 1, where the neighbours show that there is one.
};

/// With one `pair` of its sides. `factors` scales the noise at each pixel.
[[nodiscard]] MergedFrame mergeFrames(std::vector<Grid> planes, const FrameSides& sides, int pair,
                                      const Spectrum& spectrum, const cv::Mat1f& factors, const Progress& progress);

} // namespace patchlab
