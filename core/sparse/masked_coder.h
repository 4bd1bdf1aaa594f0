#pragma once

#include "core/kernels/coding.h"

namespace patchlab {

/// One thread's workspace for coding signals of which some entries are missing, or count little. Each signal has its
/// own inner product, ⟨a, b⟩ = Σ wᵢaᵢbᵢ with w its row of `block.weights`, and so its own Gram matrix. Only the chosen
/// atoms are made orthonormal in it, and all correlations come from the fast matrix product.
class MaskedCoder {
public:
    /// With `meanFree`, every fit also has a constant.
    MaskedCoder(const PackedDictionary& dictionary, int steps, bool meanFree);

    /// Fits each signal with the atoms that correlate most with it, once they are masked and normalised.
    void threshold(const SignalBlock& block);
    /// Orthogonal matching pursuit.
    void pursue(const SignalBlock& block);

    /// One row per signal. The fit extends to the missing entries; the residual is weighted, and so zero there.
    [[nodiscard]] const Grid& fits() const { return fits_; }
    [[nodiscard]] const Grid& residuals() const { return residuals_; }
    /// After thresholding: the chosen atoms, their normalised correlations, and as coefficients the inverse masked
    /// norms.
    [[nodiscard]] const SparseCodes& codes() const { return codes_; }

private:
    void begin(const SignalBlock& block);
    void correlate(int count);
    [[nodiscard]] int strongest(int signal) const;
    void add(const SignalBlock& block, int signal, const float* atom);

    const PackedDictionary& dictionary_;
    bool meanFree_;
    Grid squares_; ///< Of the atoms' entries.
    Grid inverseNorms_;
    Grid correlations_;
    Grid fits_;
    Grid residuals_;
    Grid directions_; ///< For each signal, the orthonormal ones so far.
    Grid weighted_;
    Grid constant_;
    std::array<int, blockSize> directionCounts_{};
    SparseCodes codes_;
};

} // namespace patchlab
