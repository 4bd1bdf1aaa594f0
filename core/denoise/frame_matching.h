#pragma once

#include "core/denoise/flattening.h"
#include "core/denoise/frame_merging.h"

namespace patchlab {

/// A neighbour that has been moved onto a frame.
struct Match {
    std::vector<Grid> differences; ///< From the frame, for each plane.
    cv::Mat1f weights;             ///< From 0 to 1: how well it fits.
    cv::Mat1f events;              ///< The weight that it lost through an event, where its detail fits.
    cv::Mat1f misfit;              ///< The energy of the fine difference.
};

/// Judges where other frames show what one frame shows. It refers to that frame's planes.
class FrameMatcher {
public:
    /// `field` scales the noise at each pixel.
    FrameMatcher(const std::vector<Grid>& planes, const Spectrum& spectrum, cv::Mat1f field);

    /// With white noise of deviation 1.
    [[nodiscard]] cv::Mat1f guideOf(const Grid& plane) const;
    [[nodiscard]] const cv::Mat1f& guide() const { return guide_; }

    /// Of another frame's guide.
    [[nodiscard]] cv::Mat1f misfitOf(const cv::Mat1f& other, const cv::Mat2f& flow) const;
    [[nodiscard]] Match matchOf(const std::vector<Grid>& others, const cv::Mat2f& flow,
                                const NeighbourNoise& noise) const;

private:
    const std::vector<Grid>& planes_;
    Flattening flattening_;
    cv::Mat1f field_;
    cv::Mat1f guide_;
    std::array<cv::Mat1f, 2> tolerances_; ///< In each ring, the mismatch at which a weight has fallen to 1/e.
};

} // namespace patchlab
