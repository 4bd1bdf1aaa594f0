#pragma once

#include "core/kernels/grid.h"

#include <span>

namespace patchlab {

/// The patch corners that are compared with one reference patch. There are at most `maxCandidates`.
struct SearchWindow {
    static constexpr int indexBits = 13;
    static constexpr int maxCandidates = 1 << indexBits; ///< With each row padded to whole vectors.

    std::ptrdiff_t reference = 0; ///< Offsets into the plane.
    std::ptrdiff_t first = 0;
    int width = 0;
    int height = 0;
    float pull = 0;       ///< Added to a squared difference for each pixel that the candidate lies from the reference.
    bool sampled = false; ///< Only the pixels of `isSampled` are compared, and stand for the others.
};

/// One in so many pixels. They lie a knight's move apart, so no row, column or diagonal of a patch goes unseen.
inline constexpr int samplingPeriod = 5;
[[nodiscard]] constexpr bool isSampled(int x, int y) {
    return (x + 2 * y) % samplingPeriod == 0;
}

/// Float cannot invert a Gram matrix whose ridge is much less than this share of its largest diagonal entry.
inline constexpr float smallestRelativeRidge = 2e-5F;

/// The inner loops of filtering groups of similar patches. A group is a matrix with one patch per row.
struct GroupKernels {
    /// Fills `members` with the offsets of the reference and the patches nearest to it, in the plane's order.
    /// Distances within a thousandth of each other may count as equal.
    void (*match)(const Grid& plane, int patchSize, const SearchWindow& window, std::span<std::ptrdiff_t> members);

    /// Cuts the patches at `members` and subtracts their mean patch.
    void (*cutGroup)(const Grid& plane, int patchSize, std::span<const std::ptrdiff_t> members, Grid& group);

    void (*transpose)(const Grid& matrix, Grid& transposed);

    /// noiseShare = λ(XXᵀ + λ'I)⁻¹, where λ' is the ridge λ or, if larger, the smallest that float can bear.
    void (*invertGram)(const Grid& group, const Grid& transposed, float ridge, Grid& noiseShare);

    /// The sum of squares of each column, written in whole vectors.
    void (*columnEnergies)(const Grid& matrix, Grid& energies);
};

/// Straightforward Eigen code, the standard that the fast kernels are tested against.
[[nodiscard]] const GroupKernels& plainGroupKernels();

/// The fastest kernels that this processor can run.
[[nodiscard]] const GroupKernels& groupKernels();

} // namespace patchlab
