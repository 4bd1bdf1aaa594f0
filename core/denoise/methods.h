#pragma once

#include "core/denoise/method_table.h"
#include "core/kernels/coding.h"

#include <opencv2/core/types.hpp>

namespace patchlab {

/// Planes that show the same scene, and the deviation of each one's white noise.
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

/// A first estimate of each plane. They are at least as large as an atom.
[[nodiscard]] std::vector<Grid> codeSparsely(const NoisyPlanes& noisy, const MethodSetup& setup, int thinning,
                                             const Progress& progress);

/// Denoised planes in which patches are compared, if the noisy ones are not to guide themselves.
struct Guide {
    const Grid* plane = nullptr;
    float sigma = 0; ///< Of the noise that it had.
};

/// Improves on the `pilots` by the passes of the group filter, with `coverage` times their usual groups.
[[nodiscard]] std::vector<Grid> filterGroups(const NoisyPlanes& noisy, std::vector<Grid> pilots, const Guide& guide,
                                             const Filtering& filtering, float coverage, const Progress& progress);

} // namespace patchlab
