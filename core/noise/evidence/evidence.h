#pragma once

#include "core/noise/noise_model.h"

#include <cmath>

// Evidence comes in two forms, and no source of it edits a model.

namespace patchlab {

/// At this brightness a pixel's deviation is this, give or take `doubt` in its logarithm.
struct Reading {
    double level = 0;
    double sigma = 0;
    double doubt = INFINITY;
};

/// All there is to say of a group's noise, with an entry for each channel.
using Account = std::vector<ChannelNoise>;

} // namespace patchlab
