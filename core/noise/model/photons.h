#pragma once

#include "core/noise/model/spectrum.h"

namespace patchlab {

/// What a photon adds to a pixel, if the noise is white and follows one rising line. Otherwise zero.
[[nodiscard]] inline double photonOf(const ChannelNoise& noise) {
    if (noise.curve.size() != 2 || isCorrelated(Spectrum(noise)) || !noise.field.empty()) {
        return 0;
    }
    const NoisePoint& dark = noise.curve.front();
    const NoisePoint& bright = noise.curve.back();
    return std::max(0.0, (bright.sigma * bright.sigma - dark.sigma * dark.sigma) / (bright.level - dark.level));
}

/// Whether the noise at this level is that of fewer photons than one.
[[nodiscard]] inline bool isOfFewCounts(const ChannelNoise& noise, double level) {
    return sigmaAt(noise, level) < photonOf(noise);
}

} // namespace patchlab
