#pragma once

#include "core/noise/noise_model.h"

// A magnitude image is |x + σ·(n₁ + i·n₂)|. Its noise is weaker in the dark, and its mean lies above x.

namespace patchlab {

/// σ, from the air around the object if there is any, and else from the brightest point of the measured curve.
[[nodiscard]] double ricianSigma(const Image& image, int channel, const ChannelNoise& measured);

/// The deviation at each mean, for samples that lack `offset`.
[[nodiscard]] std::vector<NoisePoint> ricianCurve(double sigma, double offset);

/// The x that has this mean.
[[nodiscard]] double magnitudeBehind(double mean, double sigma);

} // namespace patchlab
