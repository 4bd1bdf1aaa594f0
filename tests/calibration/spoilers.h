#pragma once

#include "tests/calibration/dice.h"

#include <span>
#include <string_view>

namespace patchlab::calibration {

/// A simulated noisy picture with its truth. All are floats on the scale of 8 bits, with one or three channels.
struct Shot {
    cv::Mat noisy;
    cv::Mat reference;       ///< Took the same way, without the noise.
    cv::Mat uncut;           ///< The noisy picture before its noise was cut off at black and white, if it was.
    bool white = false;      ///< The noise is independent from pixel to pixel and between channels.
    bool stains = false;     ///< The channels are unrelated.
    bool compressed = false; ///< Both pictures have been JPEGs.
};

/// A kind of noise, and how often it is drawn.
struct Spoiler {
    std::string_view kind;
    double weight;
    double weightForGrey;
    Shot (*spoil)(const cv::Mat&, Dice&);
    double editedShare; ///< How often the picture is then resized or compressed.
    bool additive;      ///< Cutting such noise off at black leaves a veil that is not light.
};

[[nodiscard]] std::span<const Spoiler> spoilers();

/// A factor for each colour, between 1/spread and spread.
[[nodiscard]] cv::Scalar channelGains(double spread, Dice& dice);

/// Poisson counts with these means.
[[nodiscard]] cv::Mat photonCounts(const cv::Mat& means, Dice& dice);

/// By one of the `spoilers`, with no editing afterwards.
[[nodiscard]] Shot spoiledBy(std::string_view kind, const cv::Mat& scene, Dice& dice);

} // namespace patchlab::calibration
