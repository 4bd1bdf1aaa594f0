#include "core/sparse/block_coder.h"

#include "core/kernels/grid_eigen.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"

#include <fmt/format.h>

#include <numbers>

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

PatchShape requireShape(const Dictionary& dictionary) {
    const std::optional<PatchShape> shape = shapeWith(dictionary.dimension());
    if (!shape) {
        throw Error(fmt::format("atoms must be square patches from {0}×{0} to {1}×{1}, but these have {2} values",
                                minPatchSize, maxPatchSize, dictionary.dimension()));
    }
    return *shape;
}

Dictionary dctOf(PatchShape shape, int atoms) {
    const Dictionary patterns = dctDictionary(shape.side, (atoms + shape.depth - 1) / shape.depth);
    std::vector<float> values;
    for (int k = 0; k < atoms; ++k) {
        for (const float value : patterns.atom(k / shape.depth)) {
            for (int index = 0; index < shape.depth; ++index) {
                const double angle = std::numbers::pi * (index + 0.5) * (k % shape.depth) / shape.depth;
                values.push_back(static_cast<float>(value * std::cos(angle)));
            }
        }
    }
    return {shape.dimension(), std::move(values)};
}

Dictionary brightnessAtoms(const Dictionary& dictionary) {
    constexpr float leastNorm = 1e-3F;
    const auto [side, depth] = requireShape(dictionary);
    std::vector<float> values;
    for (int k = 0; k < dictionary.atomCount(); ++k) {
        const Eigen::RowVectorXf sums =
            Eigen::MatrixXf::Map(dictionary.atom(k).data(), depth, side * side).colwise().sum();
        values.insert(values.end(), sums.begin(), sums.norm() > leastNorm ? sums.end() : sums.begin());
    }
    return {side * side, std::move(values)};
}

} // namespace patchlab
