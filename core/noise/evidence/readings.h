#pragma once

#include "core/noise/evidence/survey.h"

namespace patchlab {

struct GroupNoise {
    std::vector<ChannelNoise> channels;
    bool unrelated = false;
};

/// Moves the spectra's common factor into the curves, which then give a pixel's deviation.
void normalise(std::span<ChannelNoise> channels);

/// What the curve and spectrum meters find. The survey, which is not empty, learns where the noise was cut off.
[[nodiscard]] GroupNoise readMeters(Survey& survey, const Progress& progress);

/// Whether the finest variation of a stabilised plane leans to one side, as speckle and few photons do. An even texture
/// under a sensor's noise has the same mild slope in its spectrum, but hardly leans.
[[nodiscard]] bool isSkewed(const Survey& survey, const Pieces& plane);

} // namespace patchlab
