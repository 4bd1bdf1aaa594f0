#pragma once

#include "core/kernels/grid.h"
#include "core/support/progress.h"

#include <opencv2/core/mat.hpp>

#include <limits>
#include <span>

namespace patchlab {

/// Of one estimate in a group of `count`, from the diagonal entry and the energy of its column of the noise share. It
/// keeps noise in proportion to ‖Θ_j‖², whose inverse this is but for a floor, so that flat groups do not drown all
/// others.
[[nodiscard]] inline float estimateWeight(int count, float diagonal, float energy) {
    constexpr float floor = 0.09F;
    return 1 / (1.0F / static_cast<float>(count) + floor + std::max(0.0F, 1 - 2 * diagonal + energy));
}

struct GroupOptions {
    int patchSize = 8;
    int groupSize = 64;
    int step = 4;    ///< Between reference patches.
    int window = 32; ///< The side of the square of corners that is searched.
    /// Applies the filter's noise share twice, which spares strong components more.
    bool gentle = false;
    cv::Point origin; ///< Where the planes lie in the whole image. Tiles agree because they share its reference grid.
    const cv::Mat1b* wanted = nullptr; ///< If given, only corners at which it is not zero are references.
    /// A reference forms a group only if a pixel in its middle lies in fewer of the earlier groups' patches than this.
    int coverage = std::numeric_limits<int>::max();
    float pull = 0;       ///< See `SearchWindow`.
    bool sampled = false; ///< Likewise. Small patches are always compared whole.
};

/// One plane to be filtered.
struct GroupInput {
    const Grid* noisy = nullptr;
    const Grid* pilot = nullptr; ///< An estimate of the clean plane.
    float sigma = 0;
    const Grid* sigmaFactors = nullptr; ///< If given, scales `sigma` for the patch at each corner.
};

/// The second step of NL-Ridge (Herbreteau and Kervrann 2022). Groups the patches that are alike in `guide`, replaces
/// each noisy patch by the affine combination of its group that would best recover the pilot from noise of `sigma`,
/// and averages the overlaps. Returns the noise that this finds in each plane.
[[nodiscard]] std::vector<Grid> groupPass(const Grid& guide, std::span<const GroupInput> planes, GroupOptions options,
                                          const Progress& progress);

} // namespace patchlab
