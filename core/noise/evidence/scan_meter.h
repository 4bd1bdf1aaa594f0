#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// A scanner's noise is drawn out along its lines and independent between them. So it is as strong at the finest
/// frequencies across the lines, where a scene is faint, as at any, and there its spectrum along them can be read.
/// Empty unless the noise is plainly of that kind.
[[nodiscard]] std::optional<Testimony> readAlongScan(const Survey& survey, const Account& guess);

} // namespace patchlab
