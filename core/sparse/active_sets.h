#pragma once

#include "core/kernels/coding.h"

// Coders that need no Gram matrix, and use one if it is there. In each round the kernels find every unfinished signal's
// next atom, and a small factorisation fits the few that it has.

namespace patchlab {

struct CodingTask {
    const PackedDictionary& dictionary;
    const SignalBlock& block;
    const Grid& correlations; ///< Ψᵀy, one signal per row.
};

/// The second half of the kernel `threshold`.
void fitChosenAtoms(const PackedDictionary& dictionary, int count, SparseCodes& codes);

/// As the kernel `pursue`.
void pursueInRounds(const CodingTask& task, float targetEnergy, SparseCodes& codes);

/// The active-set method of Osborne, Presnell and Turlach (2000).
void lassoInRounds(const CodingTask& task, float penalty, bool positive, SparseCodes& codes);

} // namespace patchlab
