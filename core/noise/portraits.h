#pragma once

#include "core/noise/noise_model.h"

// Squares of values from 0 to 1, for drawing a channel's noise.

namespace patchlab {

[[nodiscard]] NoiseMap fieldPortrait(const ChannelNoise& noise, int side);

/// Frequency zero is in the middle.
[[nodiscard]] NoiseMap spectrumPortrait(const ChannelNoise& noise, int side);

} // namespace patchlab
