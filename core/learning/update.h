#pragma once

#include "core/learning/learning.h"

namespace patchlab {

class SignalSource;

/// What one signal adds to an atom that it chose.
struct UpdateTerm {
    std::int64_t index = 0;
    float correlation = 0; ///< ⟨ψ, y⟩, whose sign the residual gets.
    std::vector<float> signal;
    std::vector<float> residual;
};

/// One atom's line of Table I: ψ̄ = Σ sign⟨ψ, y⟩ · residual + Σ |⟨ψ, y⟩| · ψ.
struct AtomUpdate {
    std::int64_t signalCount = 0;
    std::int64_t choosers = 0;
    std::vector<UpdateTerm> examples; ///< Those with the largest correlations, in that order.
    std::vector<float> residualSum;   ///< This and the next two are in units of the length of `sum`.
    std::vector<float> ownPart;
    std::vector<float> sum; ///< The atom after the update. If no signal chose it, all three are zero.
    std::vector<float> before;
    double residualLength = 0;
    double ownLength = 0;
    double degrees = 0; ///< Between the atom before and after.
};

/// The update that follows `current`, before any replacement or adaptivity.
/// @throws Error for the constant atom or masked signals, which get no such update; Cancelled
[[nodiscard]] AtomUpdate explainUpdate(const SignalSource& source, const Iterate& current, int atom, int examples,
                                       const Progress& progress = {});

} // namespace patchlab
