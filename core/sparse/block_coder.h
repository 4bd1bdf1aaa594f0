#pragma once

#include "core/image/patch_shape.h"
#include "core/sparse/dictionary.h"

namespace patchlab {

/// Leaves out the atoms before `firstAtom`.
[[nodiscard]] PackedDictionary pack(const Dictionary& dictionary, int firstAtom = 0);

/// One thread's workspace for coding blocks of signals. A result lasts until the next call.
class BlockCoder {
public:
    BlockCoder(const PackedDictionary& dictionary, int maxSteps);

    /// The `maxSteps` atoms that correlate most with each signal.
    const SparseCodes& threshold(const SignalBlock& block);
    /// Orthogonal matching pursuit, until the residual energy is `targetEnergy` or `maxSteps` atoms are used.
    const SparseCodes& pursue(const SignalBlock& block, float targetEnergy = 0);

    /// Ψᵀy for the block last coded, one signal per row.
    [[nodiscard]] const Grid& correlations() const { return correlations_; }

private:
    const CodingKernels& kernels_ = codingKernels();
    const PackedDictionary& dictionary_;
    Grid correlations_;
    SparseCodes codes_;
};

/// @throws Error unless the atoms are square patches of an allowed size.
PatchShape requireShape(const Dictionary& dictionary);

/// `dctDictionary` times cosines across the depth. With as many atoms as a patch has values, it is orthonormal.
[[nodiscard]] Dictionary dctOf(PatchShape shape, int atoms);

/// Each atom's mean over its colours or frames, without those that have none. Plain atoms stay as they are.
[[nodiscard]] Dictionary brightnessAtoms(const Dictionary& dictionary);

} // namespace patchlab
