#pragma once

#include "core/learning/recovery.h"

#include <array>
#include <string>

namespace patchlab {

/// An experiment in which each signal is a sum of a few atoms of a known dictionary. Those are its support.
struct SupportOptions {
    static constexpr int largestDimension = 256; ///< The path of ℓ₁ costs up to d⁴ for each signal.
    static constexpr int mostAtoms = 2048;

    int dimension = 64;
    int atoms = 128;
    std::vector<int> sparsities{1, 2, 4, 8};
    int trials = 200; ///< For each sparsity.
    Truth truth = Truth::DiracDct;
    /// The coefficients' sizes lie between 1/spread and 1, evenly in their logarithm. Their signs are random.
    double spread = 1;
    std::uint64_t seed = 0;

    bool operator==(const SupportOptions&) const = default;
};

/// From where all coders succeed to where all fail, in less than a second.
[[nodiscard]] inline SupportOptions supportsOverview(double spread = 1) {
    return {.sparsities = {1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 28, 32, 40}, .trials = 100, .spread = spread};
}

/// Thresholding and OMP are told the sparsity. ℓ₁ is the exact fit with the least sum of sizes: the end of LASSO's
/// path.
inline constexpr std::array supportCoders{"thresholding", "omp", "l1"};

struct SupportResults {
    double coherence = 0;
    /// For each sparsity that is done and each coder, the share of the supports that were found exactly.
    std::vector<std::array<double, supportCoders.size()>> found;

    /// OMP and ℓ₁ find every support that is smaller (Donoho and Elad 2003, Tropp 2004).
    [[nodiscard]] double bound() const { return (1 + 1 / coherence) / 2; }
};

/// @throws InvalidOption naming the first option that is out of range.
void validate(const SupportOptions& options);

/// `observer` sees the results after each sparsity.
/// @throws InvalidOption, Cancelled
SupportResults findSupports(const SupportOptions& options,
                            const std::function<void(const SupportResults&)>& observer = {},
                            const Progress& progress = {});

} // namespace patchlab
