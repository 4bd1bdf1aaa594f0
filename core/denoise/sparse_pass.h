#pragma once

#include "core/kernels/coding.h"
#include "core/support/progress.h"

#include <opencv2/core/types.hpp>

namespace patchlab {

struct SparseOptions {
    int patchSize = 8;
    float tolerance = 0;           ///< Coding stops at a residual with this deviation per pixel.
    int thinning = 1;              ///< One in so many patches is coded, and all that touch the plane's edge.
    cv::Point origin;              ///< Where the plane lies in the whole image, so that tiles code the same patches.
    const Grid* factors = nullptr; ///< If given, scales `tolerance` for the patch at each corner.
    int mostAtoms = 32;            ///< For each patch.
};

/// Elad and Aharon's denoiser (2006): codes mean-free patches by OMP until the residual is no larger than the noise,
/// adds the mean back, and averages the overlaps with weight 1/(1 + atoms used). `noisy` is at least one patch large.
[[nodiscard]] Grid sparsePass(const Grid& noisy, const PackedDictionary& dictionary, SparseOptions options,
                              const Progress& progress);

} // namespace patchlab
