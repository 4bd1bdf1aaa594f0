#pragma once

#include "core/noise/evidence/survey.h"

namespace patchlab {

/// White noise can be read off directly wherever a brightness has plain blocks. Moves each point of the curves towards
/// that classical estimate, by as much as it is surer than the regression.
void refineWhiteCurves(const Survey& survey, std::span<ChannelNoise> channels);

} // namespace patchlab
