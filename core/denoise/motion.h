#pragma once

#include "core/kernels/grid.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// Finds where a frame's pixels lie in other frames, by optical flow (Lucas and Kanade 1981). All planes have white
/// noise of deviation 1. Where they show little but noise, the flow stays as it was guessed.
class MotionFinder {
public:
    explicit MotionFinder(const cv::Mat1f& frame);

    /// The drift of the whole scene, which bends only slowly. It is exact enough for fine texture, but finds only what
    /// is within a pixel or two of the given `flow`.
    [[nodiscard]] cv::Mat2f driftTo(const cv::Mat1f& other, cv::Mat2f flow) const;
    /// The motion of things in the scene, from coarse to fine. `guess` is empty, or an earlier result.
    [[nodiscard]] cv::Mat2f motionTo(const cv::Mat1f& other, const cv::Mat2f& guess) const;

private:
    std::vector<cv::Mat> levels_;
};

/// Where each pixel of a plane of `size` is to be taken from. The flow may be of a smaller copy.
[[nodiscard]] cv::Mat2f sourcesOf(const cv::Mat2f& flow, cv::Size size);
[[nodiscard]] Grid resampled(const Grid& plane, const cv::Mat2f& sources);

/// The median displacement, for every pixel of a plane of `size`.
[[nodiscard]] cv::Mat2f commonest(const cv::Mat2f& flow, cv::Size size);
/// Of a sample.
[[nodiscard]] float medianOf(const cv::Mat1f& plane);

/// A Gaussian blur that costs no more for being wide.
[[nodiscard]] cv::Mat1f widelyBlurred(const cv::Mat1f& values, double deviation);

} // namespace patchlab
