#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// A reading for each cell of a grid over each channel. Empty unless white noise is plainly stronger in some places
/// than the brightness explains. Only white noise can show that: a patch of correlated noise is just like texture.
/// The image's channel `leader`, which has these `levels`, decides.
[[nodiscard]] std::optional<Testimony> readPlaces(const Survey& survey, const Account& guess, int leader,
                                                  const Levels& levels);

} // namespace patchlab
