#pragma once

#include "tests/calibration/dice.h"

#include <span>
#include <string_view>

namespace patchlab::calibration {

/// A simulated noisy picture with its truth. All are floats on the scale of 8 bits, with one or three channels.
struct Shot {
    cv::Mat noisy;
    cv::Mat reference;   ///< Took the same way, without the noise.
    cv::Mat uncut;       ///< The noisy picture before its noise was cut off at black and white, if it was.
    bool white = false;  ///< The noise is independent from pixel to pixel and between channels.
    bool stains = false; ///< The channels are unrelated.
};

/// Poisson counts with these means.
[[nodiscard]] cv::Mat photonCounts(const cv::Mat& means, Dice& dice);

/// One of the kinds that `takeShot` chooses from, with no editing afterwards.
[[nodiscard]] Shot spoiledBy(std::string_view kind, const cv::Mat& scene, Dice& dice);

/// Draws a scene and spoils it in one of the ways that cameras, microscopes, scanners and editors do.
[[nodiscard]] Shot takeShot(std::span<const cv::Mat> pictures, int channels, Dice& dice);

} // namespace patchlab::calibration
