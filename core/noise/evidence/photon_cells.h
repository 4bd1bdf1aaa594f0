#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/levels.h"

namespace patchlab {

inline constexpr double plainCellDoubt = 0.04; ///< That of a reading without any texture.

/// Patches that are cut in step with a mosaic, Bayer or X-Trans, hold its colours, their aliases and any slope in a few
/// principal axes. The others hold noise. Empty if there is too little to measure.
[[nodiscard]] std::vector<Reading> readPhotonCells(const Image& image, const Levels& levels);

} // namespace patchlab
