#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// The noise in a survey of one plain region, where all variation but smooth shading is noise. One level cannot show
/// a curve, so the curves are constant. The survey is not empty.
[[nodiscard]] Account noiseOfPlainArea(const Survey& survey);

} // namespace patchlab
