#pragma once

#include "core/kernels/grid.h"

#include <array>
#include <span>

namespace patchlab {

/// Signals that are processed together: few enough to stay in the first-level cache, and a multiple of both the
/// vector length and the matrix product's tile.
inline constexpr int blockSize = 48;

/// An atom whose squared distance from the span of those already chosen is below this counts as dependent on them.
inline constexpr float dependenceThreshold = 1e-4F;

/// A residual with this share of the signal's energy is rounding error.
inline constexpr float negligibleEnergy = 1e-6F;

/// Where a patch starts in its plane.
struct PatchAt {
    const float* corner = nullptr;
    std::ptrdiff_t stride = 0;
};

struct SignalBlock {
    explicit SignalBlock(int dimension) : vectors(blockSize, dimension) {}

    int count = 0;
    Grid vectors; ///< One signal per row.
    std::array<float, blockSize> means{};
    std::array<float, blockSize> energies{}; ///< ‖y‖², after the mean is removed.
    Grid weights; ///< Only of masked signals: like `vectors`, with 0 for a missing entry and 1 for a known one.
};

/// A dictionary in the three layouts that the kernels read.
struct PackedDictionary {
    Grid atoms;   ///< Ψᵀ, one atom per row.
    Grid columns; ///< Ψ.
    Grid gram;    ///< ΨᵀΨ. Empty where there are too many atoms for it.
};

/// The sparse codes of a block. The tables have one row per step and one column per signal.
struct SparseCodes {
    explicit SparseCodes(int maxSteps)
        : atoms(static_cast<std::size_t>(maxSteps) * blockSize), coefficients(maxSteps, blockSize),
          correlations(maxSteps, blockSize), residualEnergies(maxSteps, blockSize) {}

    [[nodiscard]] int maxSteps() const { return coefficients.rows(); }
    [[nodiscard]] int& atom(int step, int signal) { return atoms[step * blockSize + signal]; }
    [[nodiscard]] int atom(int step, int signal) const { return atoms[step * blockSize + signal]; }

    std::array<int, blockSize> steps{}; ///< How many atoms each signal uses.
    AlignedVector<int> atoms;
    Grid coefficients;     ///< x, the least-squares fit on the chosen atoms.
    Grid correlations;     ///< ⟨ψ, y⟩ of each chosen atom. Thresholding only.
    Grid residualEnergies; ///< ‖y − Ψx‖² after each step. Pursuit only.
};

/// The inner loops of sparse coding and learning.
struct CodingKernels {
    /// Fills `block` with the mean-free patches, their means and their energies. A flat patch becomes exactly zero.
    void (*cutPatches)(std::span<const PatchAt> patches, int patchSize, SignalBlock& block);

    /// product = left · right, for the first `rows` rows.
    void (*multiply)(const Grid& left, int rows, const Grid& right, Grid& product);

    /// Chooses the `codes.maxSteps()` atoms with the largest |correlation|, the first of equals, and fits none.
    void (*choose)(const Grid& correlations, int count, SparseCodes& codes);

    /// Chooses so, and fits them by least squares. A dependent atom gets the coefficient zero.
    void (*threshold)(const Grid& correlations, int count, const Grid& gram, SparseCodes& codes);

    /// Orthogonal matching pursuit. Stops at `codes.maxSteps()` atoms, at a residual energy of `targetEnergy`, or
    /// before a dependent atom.
    void (*pursue)(const Grid& correlations, const SignalBlock& block, const Grid& gram, float targetEnergy,
                   SparseCodes& codes);

    /// ITKrM's sums. Turns each signal into its residual a, and for each chosen atom k adds sign(c_k)·a to row k of
    /// `sums` and |c_k| to `weights[k]`.
    void (*sumResiduals)(SignalBlock& block, const SparseCodes& codes, const Grid& atoms, Grid& sums,
                         std::span<float> weights);

    /// Row n of `fits` becomes Ψx_n.
    void (*synthesise)(const SparseCodes& codes, int count, const Grid& atoms, Grid& fits);

    /// Adds weights[n] times row n of `patches` to the patch of `plane` that starts at `offsets[n]`.
    void (*addPatches)(const Grid& patches, int patchSize, std::span<const std::ptrdiff_t> offsets,
                       std::span<const float> weights, Grid& plane);
};

/// Straightforward Eigen code, the standard that the fast kernels are tested against.
[[nodiscard]] const CodingKernels& plainCodingKernels();

/// The fastest kernels that this processor can run.
[[nodiscard]] const CodingKernels& codingKernels();

} // namespace patchlab
