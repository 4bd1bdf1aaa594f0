#pragma once

#include "core/image/patch_shape.h"
#include "core/sparse/dictionary.h"

#include <functional>

namespace patchlab {

/// The Gram matrix of so many takes 64 MB. More atoms are coded without one.
inline constexpr int mostAtomsWithGram = 4096;

/// Leaves out the atoms before `firstAtom`.
[[nodiscard]] PackedDictionary pack(const Dictionary& dictionary, int firstAtom = 0, bool withGram = true);
/// Makes the other layouts follow `atoms`.
void repack(PackedDictionary& packed);

/// Calls `visit(atom, overlaps)` with each row of ΨᵀΨ up to the diagonal, from many threads at once.
void forEachOverlapRow(const Dictionary& dictionary, const std::function<void(int, std::span<const float>)>& visit);

/// Enough for any LASSO: its atoms are independent, and one more comes before another leaves.
[[nodiscard]] inline int lassoSteps(const Dictionary& dictionary) {
    return std::min(dictionary.atomCount(), dictionary.dimension() + 1);
}

/// One thread's workspace for coding blocks of signals. A result lasts until the next call.
class BlockCoder {
public:
    BlockCoder(const PackedDictionary& dictionary, int maxSteps);

    /// The `maxSteps` atoms that correlate most with each signal.
    const SparseCodes& threshold(const SignalBlock& block);
    /// Orthogonal matching pursuit, until the residual energy is `targetEnergy` or `maxSteps` atoms are used.
    const SparseCodes& pursue(const SignalBlock& block, float targetEnergy = 0);
    /// The minimiser of ½‖y − Ψx‖² + λ‖x‖₁, if `maxSteps` atoms are enough for it.
    const SparseCodes& lasso(const SignalBlock& block, float penalty, bool positive);

    /// Ψᵀy for the block last coded, one signal per row.
    [[nodiscard]] const Grid& correlations() const { return correlations_; }

private:
    const CodingKernels& kernels_ = codingKernels();
    const PackedDictionary& dictionary_;
    Grid correlations_;
    SparseCodes codes_;
};

/// y − Ψx, one signal per row.
[[nodiscard]] Grid residualsOf(const SignalBlock& block, const SparseCodes& codes, const Grid& atoms);

/// @throws Error unless the atoms are square patches of an allowed size.
PatchShape requireShape(const Dictionary& dictionary);

/// `dctDictionary` times cosines across the depth. With as many atoms as a patch has values, it is orthonormal.
[[nodiscard]] Dictionary dctOf(PatchShape shape, int atoms);

/// Each atom's mean over its colours or frames, without those that have none. Plain atoms stay as they are.
[[nodiscard]] Dictionary brightnessAtoms(const Dictionary& dictionary);

} // namespace patchlab
