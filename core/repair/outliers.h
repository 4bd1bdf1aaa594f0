#pragma once

#include <opencv2/core.hpp>

#include <functional>

namespace patchlab {

/// Judges the pixels of one plane. A mosaic's neighbours are the nearest sites of the same colour, `step` pixels away.
struct OutlierTest {
    /// The deviation of the noise at a level.
    using Sigma = std::function<double(double level)>;

    cv::Mat1f plane;
    int step = 1;

    /// The median of the pixel's eight neighbours. NaN if one of them is.
    [[nodiscard]] float middleAround(cv::Point at) const;
    /// Quick, and true of every pixel that the other tests accept.
    [[nodiscard]] bool isExtreme(cv::Point at) const;
    /// Whether the pixel stands out alone or with one neighbour. One that is `pinned` to the end of the range needs
    /// less.
    [[nodiscard]] bool standsOut(cv::Point at, const Sigma& sigma, bool pinned) const;
    /// The three to five pixels that stand out together with this one, and the level around them. Empty if none do.
    [[nodiscard]] std::pair<std::vector<cv::Point>, float> clusterAt(cv::Point at, const Sigma& sigma) const;
};

} // namespace patchlab
