#pragma once

#include "core/kernels/grid.h"

namespace patchlab {

/// A sum of separable kernels that are even in both directions. Each has a row of taps, from the middle one outwards.
struct EvenFilter {
    static constexpr int longestRadius = 16;

    Grid down;
    Grid across;
};

[[nodiscard]] EvenFilter gaussianFilter(double deviation, int radius);

/// Where an index lies in a line that is mirrored at both ends.
[[nodiscard]] constexpr int mirrored(int index, int size) {
    const int folded = (index < 0 ? -index - 1 : index) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

struct FilterKernels {
    /// Fills the rows from `begin` to `end` of `result`. The plane is mirrored at its borders.
    void (*convolve)(const Grid& plane, const EvenFilter& filter, int begin, int end, Grid& result);
};

/// Straightforward Eigen code, the standard that the fast kernels are tested against.
[[nodiscard]] const FilterKernels& plainFilterKernels();

/// The fastest kernels that this processor can run.
[[nodiscard]] const FilterKernels& filterKernels();

} // namespace patchlab
