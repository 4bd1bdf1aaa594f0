#pragma once

#include "core/kernels/coding.h"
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
int requirePatchSize(const Dictionary& dictionary);

} // namespace patchlab
