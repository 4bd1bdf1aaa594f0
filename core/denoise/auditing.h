#pragma once

#include "core/denoise/audit.h"
#include "core/noise/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// For each square of `sumCell` pixels, 255 where what was removed from a stabilised plane has more fine or coarse
/// energy than its noise could have.
[[nodiscard]] cv::Mat1b unlikeNoise(const Grid& removed, const Spectrum& spectrum);

/// Over the samples with data.
struct RemovedSums {
    cv::Vec4d total; ///< The input, what it lost, the squares of that, and their number.

    /// `result` covers `region` of the input.
    void add(const Image& input, const Image& result, const Region& region);
};

/// `suspectCells` cover all of the input.
[[nodiscard]] Audit auditOf(const RemovedSums& sums, const Region& region, double sigma, const cv::Mat1b& suspectCells);

} // namespace patchlab
