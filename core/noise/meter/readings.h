#pragma once

#include "core/noise/meter/survey.h"

namespace patchlab {

struct GroupNoise {
    std::vector<ChannelNoise> channels;
    bool unrelated = false;
};

/// Moves the spectra's common factor into the curves, which then give a pixel's deviation.
void normalise(std::span<ChannelNoise> channels);

/// What the curve and spectrum meters find. The survey, which is not empty, learns where the noise was cut off.
[[nodiscard]] GroupNoise readMeters(Survey& survey, const Progress& progress);

} // namespace patchlab
