#pragma once

#include "core/sparse/dictionary.h"

namespace patchlab {

struct Partner {
    int atom = -1;     ///< −1 if the other dictionary has too few atoms.
    float overlap = 0; ///< ⟨φ, ψ⟩, with its sign.
};

/// Pairs each atom of `reference` with another one of `other`, up to sign, so that the weakest pair is as strong as it
/// can be. Within that bound the most alike pair up first.
[[nodiscard]] std::vector<Partner> matchAtoms(const Dictionary& reference, const Dictionary& other);

/// The most alike pair up first, whatever is left for the rest. Better to look at when many atoms have no counterpart.
[[nodiscard]] std::vector<Partner> matchAtomsGreedily(const Dictionary& reference, const Dictionary& other);

} // namespace patchlab
