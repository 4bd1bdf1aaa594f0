#pragma once

#include "core/denoise/audit.h"
#include "core/noise/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// 255 where what was removed from a stabilised plane has more fine or coarse energy than its noise could have.
[[nodiscard]] cv::Mat1b unlikeNoise(const Grid& removed, const Spectrum& spectrum);

/// `result` covers `region` of the input, and `suspectCells` all of it.
[[nodiscard]] Audit auditOf(const Image& input, const Image& result, const Region& region, double sigma,
                            const cv::Mat1b& suspectCells);

} // namespace patchlab
