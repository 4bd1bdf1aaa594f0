#pragma once

#include "core/kernels/grid.h"
#include "core/support/progress.h"

#include <opencv2/core.hpp>

#include <functional>

namespace patchlab {

/// Weighted sums of overlapping patch estimates, over some area of a plane.
struct PatchSums {
    explicit PatchSums(cv::Rect covered)
        : area(covered), values(covered.height, covered.width), weights(covered.height, covered.width) {}

    /// Where the plane's pixel (x, y) lies in `values` and in `weights`.
    [[nodiscard]] std::ptrdiff_t offsetOf(int x, int y) const { return (y - area.y) * values.stride() + x - area.x; }

    cv::Rect area;
    Grid values;
    Grid weights;
};

/// Adds each value to the whole patch whose corner it lies at. What is constant over a patch is cheaper to sum so.
void spreadOverPatches(Grid& atCorners, int patchSize);

/// Runs `work` for pieces 0 to `pieces − 1` in parallel. Each returns one `PatchSums` for each of `planes` planes of
/// `size`; the result is their weighted averages, the same at any thread count.
[[nodiscard]] std::vector<Grid> averageOverlaps(cv::Size size, int planes, int pieces, const Progress& progress,
                                                const std::function<std::vector<PatchSums>(int)>& work);

} // namespace patchlab
