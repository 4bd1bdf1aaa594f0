#pragma once

#include "core/kernels/coding.h"
#include "core/support/progress.h"

namespace patchlab {

/// Elad and Aharon's denoiser (2006): codes every mean-free patch by OMP until the residual is no larger than the
/// noise, adds the mean back, and averages the overlaps with weight 1/(1 + atoms used).
/// `noisy` is at least as large as a patch. `sigmaFactors` scales `sigma` for the patch at each corner.
[[nodiscard]] Grid sparsePass(const Grid& noisy, float sigma, const PackedDictionary& dictionary, int patchSize,
                              const Progress& progress, const Grid* sigmaFactors = nullptr);

} // namespace patchlab
