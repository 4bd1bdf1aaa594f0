#pragma once

#include "core/noise/model/channel_groups.h"

#include <opencv2/core/types.hpp>

#include <algorithm>
#include <cmath>

// Evidence comes in these forms, and no source of it edits a model.

namespace patchlab {

/// At this brightness a pixel's deviation is this, give or take `doubt` in its logarithm.
struct Reading {
    double level = 0;
    double sigma = 0;
    double doubt = INFINITY;
    int cell = 0;       ///< Its place, if the evidence has cells.
    bool bound = false; ///< It may be any amount less.
};

/// What one source says of a group, in the terms of its first channel. The others have the same curve but for a factor.
struct Testimony {
    std::vector<Reading> readings;
    /// How much texture may have added: the share of its excess over the fit that adds to a reading's doubt.
    double lopsidedness = 0.4;
    cv::Size cells;                 ///< Over the picture, if the noise is white and plainly uneven.
    std::vector<double> spectrum2d; ///< If it plainly has a direction.
    double staying = 0;             ///< The share of the variance that a series' next frame plainly has too.
};

/// All there is to say of a group's noise, with an entry for each channel.
using Account = std::vector<ChannelNoise>;

/// A channel's deviation over that of the first.
[[nodiscard]] inline double gainOf(const Account& account, std::size_t channel) {
    return account[channel].curve.front().sigma / account.front().curve.front().sigma;
}

/// The index of the point of the first curve that is nearest to a level.
[[nodiscard]] inline std::size_t nearestPoint(const Account& account, double level) {
    const std::vector<NoisePoint>& points = account.front().curve;
    const auto distance = [&](const NoisePoint& point) { return std::abs(point.level - level); };
    return std::ranges::min_element(points, {}, distance) - points.begin();
}

} // namespace patchlab
