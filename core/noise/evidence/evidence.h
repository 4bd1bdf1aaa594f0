#pragma once

#include "core/noise/model/channel_groups.h"

#include <cmath>

// Evidence comes in these forms, and no source of it edits a model.

namespace patchlab {

/// At this brightness a pixel's deviation is this, give or take `doubt` in its logarithm.
struct Reading {
    double level = 0;
    double sigma = 0;
    double doubt = INFINITY;
};

/// A group's variance is so many times what a fit found, or at most that if the factor is below 1.
struct Scaling {
    ChannelGroup group;
    double factor = 1;
    double staying = 0; ///< The share of it that a series' next frame has too.
};

/// At no frequency is the deviation less than these: in the brightness, and in the colour planes.
struct NoiseFloor {
    double brightness = 0;
    double colour = 0;
};

/// All there is to say of a group's noise, with an entry for each channel.
using Account = std::vector<ChannelNoise>;

} // namespace patchlab
