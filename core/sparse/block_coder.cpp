#include "core/sparse/block_coder.h"

#include "core/kernels/grid_eigen.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace patchlab {

PackedDictionary pack(const Dictionary& dictionary, int firstAtom) {
    const int atoms = dictionary.atomCount() - firstAtom;
    PackedDictionary packed{{atoms, dictionary.dimension()}, {dictionary.dimension(), atoms}, {atoms, atoms}};
    asMatrix(packed.columns) = asMatrix(dictionary).rightCols(atoms);
    asMatrix(packed.atoms) = asMatrix(dictionary).rightCols(atoms).transpose();
    codingKernels().multiply(packed.atoms, atoms, packed.columns, packed.gram);
    return packed;
}

BlockCoder::BlockCoder(const PackedDictionary& dictionary, int maxSteps)
    : dictionary_(dictionary), correlations_(blockSize, dictionary.gram.rows()), codes_(maxSteps) {}

const SparseCodes& BlockCoder::threshold(const SignalBlock& block) {
    kernels_.multiply(block.vectors, block.count, dictionary_.columns, correlations_);
    kernels_.threshold(correlations_, block.count, dictionary_.gram, codes_);
    return codes_;
}

const SparseCodes& BlockCoder::pursue(const SignalBlock& block, float targetEnergy) {
    kernels_.multiply(block.vectors, block.count, dictionary_.columns, correlations_);
    kernels_.pursue(correlations_, block, dictionary_.gram, targetEnergy, codes_);
    return codes_;
}

int requirePatchSize(const Dictionary& dictionary) {
    const int side = dictionary.patchSize();
    if (side < minPatchSize || side > maxPatchSize) {
        throw Error(fmt::format("atoms must be square patches from {0}×{0} to {1}×{1}, but these have {2} values",
                                minPatchSize, maxPatchSize, dictionary.dimension()));
    }
    return side;
}

} // namespace patchlab
