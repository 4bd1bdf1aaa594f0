#pragma once

#include "core/kernels/grid.h"

#include <array>
#include <complex>
#include <span>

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

/// The weights of the eight pixels around a place, from the third before it, for `phases` + 1 places within a pixel.
struct Interpolation {
    static constexpr int taps = 8;
    static constexpr int phases = 64;

    Grid weights;
};

[[nodiscard]] const Interpolation& lanczos();

using LineWeights = std::array<float, 4>;
/// The side of the squares that share a sum or a gain.
inline constexpr int sumCell = 4;

/// The real and the imaginary parts.
using ComplexGrid = std::array<Grid, 2>;

/// exp(−2πik / order) for each k below the order.
[[nodiscard]] std::vector<std::complex<float>> rootsOfUnity(int order);

struct FilterKernels {
    /// Fills the rows from `begin` to `end` of `result`, which are aligned, `stride` apart and written in whole
    /// vectors. The plane is mirrored at its borders.
    void (*convolve)(const Grid& plane, const EvenFilter& filter, int begin, int end, float* result,
                     std::ptrdiff_t stride);
    /// Each value becomes the sum of the square of `side` that ends at it, with zeros outside the plane.
    void (*sumSquares)(Grid& plane, int side);
    /// Each reading is the `weights`, from the middle one outwards, on values `step` apart, times its gain. One gain
    /// serves `sumCell` readings. All three rows are read or written in whole vectors.
    void (*readLine)(const float* values, std::ptrdiff_t step, const LineWeights& weights, const float* gains,
                     int count, float* readings);
    /// Reads the plane, mirrored likewise, at `count` places, which are pairs of x and y.
    void (*resample)(const Grid& plane, const Interpolation& by, const float* places, int count, float* result);
    /// The Fourier transform of each column, whose length has no prime factor above 5. `spare` is of the same size,
    /// and `roots` are those of that length.
    void (*fourier)(ComplexGrid& columns, ComplexGrid& spare, std::span<const std::complex<float>> roots);
};

/// Straightforward Eigen code, the standard that the fast kernels are tested against.
[[nodiscard]] const FilterKernels& plainFilterKernels();

/// The fastest kernels that this processor can run.
[[nodiscard]] const FilterKernels& filterKernels();

} // namespace patchlab
