#pragma once

#include "core/noise/evidence/survey.h"

namespace patchlab {

/// The noise in a survey of one plain region, where all variation but smooth shading is noise. One level cannot show
/// a curve, so the curves are constant. The survey is not empty.
[[nodiscard]] std::vector<ChannelNoise> noiseOfPlainArea(const Survey& survey);

/// The meters trust the quietest blocks, which read too little where correlated noise is a little uneven, as in CT. A
/// scene always adds most to the coarse rings. So if most of the picture exceeds the model more in the middle ones,
/// that is noise too. So is a slight excess in any ring of a grey picture that shows next to no scene.
void raiseToPlainPicture(const Survey& survey, std::span<ChannelNoise> channels);

} // namespace patchlab
