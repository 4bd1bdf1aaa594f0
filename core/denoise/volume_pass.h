#pragma once

#include "core/kernels/grid.h"
#include "core/support/progress.h"

#include <opencv2/core.hpp>

#include <span>

namespace patchlab {

/// Slices of a volume that follow each other, with white noise.
struct Slab {
    static constexpr int reach = 5; ///< More slices on a side of the middle one are not used.

    std::vector<Grid> slices;
    int middle = 0;
    double step = 1; ///< From one slice to the next, in pixels.
    cv::Point origin;
};

/// Whether the slab holds a patch with depth, and others to group it with.
[[nodiscard]] bool holdsGroups(const Slab& slab);

/// The group filter on patches with depth, which follow a surface through the slices at any slant (as in BM4D, Maggioni
/// et al. 2013). `estimate` is of the middle slice, and `sigmas` holds the noise's deviation at each pixel. Returns the
/// noise that it finds in that slice.
[[nodiscard]] Grid volumePass(const Slab& slab, const Grid& estimate, const cv::Mat1f& sigmas,
                              const Progress& progress);

} // namespace patchlab
