#pragma once

#include "core/denoise/method_table.h"
#include "core/kernels/coding.h"

#include <opencv2/core/types.hpp>

namespace patchlab {

/// Planes that show the same scene, with the brightness first, and the deviation of each one's white noise.
struct NoisyPlanes {
    std::vector<Grid> planes;
    std::vector<float> sigmas;
    cv::Point origin;             ///< Where the planes lie in the whole image.
    const Grid* shares = nullptr; ///< If given, scales the deviations at each pixel. It changes slowly.
};

/// What stays the same for all tiles and scales of an image.
struct MethodSetup {
    MethodSettings method;
    PackedDictionary dictionary;
    int patchSize = 0;
};

/// The planes are at least as large as an atom.
[[nodiscard]] std::vector<Grid> removeWhiteNoise(const NoisyPlanes& noisy, const MethodSetup& setup,
                                                 const Progress& progress);

} // namespace patchlab
