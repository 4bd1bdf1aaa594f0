#pragma once

#include "core/noise/evidence/evidence.h"

// The one loss by which readings become a curve, and a field if they have places.

namespace patchlab {

/// What is believed before any reading. The doubts are in the logarithm of the deviation.
struct Prior {
    std::vector<NoisePoint> curve;
    double levelDoubt = 10;  ///< Of the whole curve. This much means that nothing is known.
    double pointDoubt = 0.2; ///< Of each point beside the others.
};

/// A level curve over the readings' range, for evidence that needs no guess. There is a reading.
[[nodiscard]] Prior levelPrior(const Testimony& evidence);

/// The likeliest curve at the prior's levels, and the field over the evidence's cells. The loss is lopsided, since
/// texture only adds. A point or a cell that shows little follows the others.
[[nodiscard]] ChannelNoise weighed(const Testimony& evidence, const Prior& prior);

} // namespace patchlab
