#pragma once

#include "core/learning/learning.h"

#include <optional>

namespace patchlab {

enum class Truth { DiracDct, Random };

/// A start whose atom k is `truth`·φ_k + `noise`·z_k, for a random unit vector z_k orthogonal to φ_k.
struct StartMix {
    double truth = 1;
    double noise = 1;

    bool operator==(const StartMix&) const = default;
};

/// ‖φ − ψ‖², from 0 to 2, and back.
[[nodiscard]] double distanceOf(const StartMix& start);
[[nodiscard]] StartMix startAtDistance(double distance);

/// An experiment in which the signals come from a known dictionary.
struct RecoveryOptions {
    int dimension = 64;
    int atoms = 96;
    int sparsity = 4;
    std::int64_t signalCount = 20'000; ///< Per iteration.
    Truth truth = Truth::DiracDct;
    double noise = 0;              ///< ρ, the deviation of each entry.
    std::optional<StartMix> start; ///< Random if not given.
    /// The learner's, if not the truth's; or, when adaptive, if not d atoms and S = 1.
    std::optional<int> startAtoms;
    std::optional<int> startSparsity;
    int iterations = 50;
    bool replace = false;
    bool adaptive = false;
    std::uint64_t seed = 0;
    /// The coefficients fall as βⁱ, with β uniform from this to a tenth more, and at most 1.
    double decay = 0.9;

    bool operator==(const RecoveryOptions&) const = default;
};

/// A quantity of Theorem III.1 and the scale that the theorem compares it with, up to an unspecified constant.
struct Scaled {
    double value = 0;
    double scale = 0;

    [[nodiscard]] double ratio() const { return value / scale; }
};

/// How near an iterate is to the truth.
struct RecoveryStep {
    int iteration = 0;
    int atoms = 0;
    int sparsity = 0;
    /// max_k ‖φ_k − ψ_k‖² under the best one-to-one matching up to sign, and 2 if a true atom has no partner.
    double distance = 0;
    int recovered = 0; ///< True atoms with some |⟨φ, ψ⟩| ≥ 0.99.
    /// κ, this distance over the one before. The start has none.
    std::optional<double> contraction;

    Scaled coherence;    ///< μ(Ψ), and 1/log K.
    Scaled operatorNorm; ///< ‖Ψ‖², and K/(S·log K).
    Scaled closeness;    ///< The distance, and 1/√log K.
    Scaled dominance;    ///< min_k |⟨φ_k, ψ_k⟩|, and max(μ̂·log K, ‖Ψ‖·√(S·log K/K)).
    Scaled sampleSize;   ///< N, and S²·K·log K.

    /// |ΦᵀΨ| with the most alike atoms on the diagonal. A large one is shrunk to the largest entries of its blocks.
    Image crossGram;
};

/// @throws InvalidOption naming the first option that is out of range.
void validate(const RecoveryOptions& options);

[[nodiscard]] RecoveryStep assessRecovery(const Dictionary& truth, const Iterate& iterate);

/// Runs the same ITKrM as images get. `observer` sees the start and every iteration.
/// @throws Cancelled
void runRecovery(const RecoveryOptions& options, const std::function<void(const RecoveryStep&)>& observer,
                 const Progress& progress = {});

/// The distance to which ITKrM drifts when it starts at the truth: the floor that the noise and the finite number of
/// signals set.
[[nodiscard]] double distanceFloor(RecoveryOptions options, const Progress& progress = {});

/// Near the floor the distance only scatters, and the next κ says nothing about contraction.
[[nodiscard]] inline bool isAtFloor(double distance, double floor) {
    constexpr double scatter = 3;
    return distance < scatter * floor;
}

} // namespace patchlab
