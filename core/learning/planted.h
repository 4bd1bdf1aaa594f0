#pragma once

#include "core/image/signal_source.h"
#include "core/learning/recovery.h"

namespace patchlab {

[[nodiscard]] Dictionary plantedDictionary(Truth truth, int dimension, int atoms, std::uint64_t seed);

/// The Dirac basis, followed by the first atoms of the one-dimensional DCT. There are at most 2d.
[[nodiscard]] Dictionary diracDctDictionary(int dimension, int atoms);

/// Atom k is A·φ_k + B·z_k, normalised, where z_k is a random unit vector orthogonal to φ_k. Any atoms beyond those of
/// the truth are random.
[[nodiscard]] Dictionary perturbedDictionary(const Dictionary& truth, int atoms, double truthWeight, double noiseWeight,
                                             std::uint64_t seed);

/// The paper's signal model (its equation 1): y = (Φx + r)/√(1 + ‖r‖²), fresh in each iteration. x has unit norm and S
/// entries in proportion to βⁱ, β uniform in [decay, decay + 0.1] up to 1, with random signs and support; r is
/// Gaussian.
class PlantedSignals final : public SignalSource {
public:
    /// `noise` is ρ, the deviation of each entry of r.
    PlantedSignals(Dictionary truth, int sparsity, double noise, std::int64_t count, std::uint64_t seed,
                   double decay = 0.9);

    [[nodiscard]] int dimension() const override { return truth_.dimension(); }
    [[nodiscard]] bool meanFree() const override { return false; }
    [[nodiscard]] std::int64_t count() const override { return count_; }
    void fill(int iteration, std::int64_t first, int count, SignalBlock& block) const override;

private:
    Dictionary truth_;
    int sparsity_;
    double noise_;
    std::int64_t count_;
    std::uint64_t seed_;
    double decay_;
};

} // namespace patchlab
