#pragma once

#include "core/denoise/audit.h"
#include "core/noise/model/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// How many pixels around a place sway its verdict.
inline constexpr int auditReach = 16;

/// For each square of `sumCell` pixels, 255 where what was removed has more fine or coarse variance than noise of this
/// spectrum, times `level`, could have. A shift of the mean is no fault: noise that was cut off causes one.
[[nodiscard]] cv::Mat1b unlikeNoise(const Grid& removed, const Spectrum& spectrum, double level);

} // namespace patchlab
