#pragma once

#include "core/noise/evidence/survey.h"

namespace patchlab {

/// A scanner's noise is drawn out along its lines and independent between them. So it is as strong at the finest
/// frequencies across the lines, where a scene is faint, as at any, and there its spectrum along them can be read.
/// If the noise is plainly of that kind, this gives the channels their two-dimensional spectrum and mends their curves.
[[nodiscard]] bool readAlongScan(const Survey& survey, std::span<ChannelNoise> channels);

} // namespace patchlab
