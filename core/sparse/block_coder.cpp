#include "core/sparse/block_coder.h"

#include "core/kernels/grid_eigen.h"
#include "core/kernels/groups.h"
#include "core/sparse/active_sets.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

#include <fmt/format.h>

#include <numbers>

namespace patchlab {

PackedDictionary pack(const Dictionary& dictionary, int firstAtom, bool withGram) {
    const int atoms = dictionary.atomCount() - firstAtom;
    PackedDictionary packed{{atoms, dictionary.dimension()},
                            {dictionary.dimension(), atoms},
                            withGram && atoms <= mostAtomsWithGram ? Grid(atoms, atoms) : Grid()};
    asMatrix(packed.atoms) = asMatrix(dictionary).rightCols(atoms).transpose();
    repack(packed);
    return packed;
}

void repack(PackedDictionary& packed) {
    groupKernels().transpose(packed.atoms, packed.columns);
    if (packed.gram.rows() > 0) {
        codingKernels().multiply(packed.atoms, packed.atoms.rows(), packed.columns, packed.gram);
    }
}

void forEachOverlapRow(const Dictionary& dictionary, const std::function<void(int, std::span<const float>)>& visit) {
    const PackedDictionary packed = pack(dictionary, 0, false);
    const int atoms = dictionary.atomCount();
    parallelFor(divideRoundingUp(atoms, blockSize), {}, [&](int index) {
        const int first = index * blockSize;
        const int count = std::min(blockSize, atoms - first);
        Grid some(count, dictionary.dimension());
        Grid overlaps(count, atoms);
        asMatrix(some) = asMatrix(packed.atoms).middleRows(first, count);
        codingKernels().multiply(some, count, packed.columns, overlaps);
        for (int i = 0; i < count; ++i) {
            visit(first + i, std::span(overlaps.row(i), first + i));
        }
    });
}

BlockCoder::BlockCoder(const PackedDictionary& dictionary, int maxSteps)
    : dictionary_(dictionary), correlations_(blockSize, dictionary.atoms.rows()), codes_(maxSteps) {}

const SparseCodes& BlockCoder::threshold(const SignalBlock& block) {
    kernels_.multiply(block.vectors, block.count, dictionary_.columns, correlations_);
    if (dictionary_.gram.rows() > 0) {
        kernels_.threshold(correlations_, block.count, dictionary_.gram, codes_);
    } else {
        kernels_.choose(correlations_, block.count, codes_);
        fitChosenAtoms(dictionary_, block.count, codes_);
    }
    return codes_;
}

const SparseCodes& BlockCoder::pursue(const SignalBlock& block, float targetEnergy) {
    kernels_.multiply(block.vectors, block.count, dictionary_.columns, correlations_);
    if (dictionary_.gram.rows() > 0) {
        kernels_.pursue(correlations_, block, dictionary_.gram, targetEnergy, codes_);
    } else {
        pursueInRounds({dictionary_, block, correlations_}, targetEnergy, codes_);
    }
    return codes_;
}

const SparseCodes& BlockCoder::lasso(const SignalBlock& block, float penalty, bool positive) {
    kernels_.multiply(block.vectors, block.count, dictionary_.columns, correlations_);
    lassoInRounds({dictionary_, block, correlations_}, penalty, positive, codes_);
    return codes_;
}

Grid residualsOf(const SignalBlock& block, const SparseCodes& codes, const Grid& atoms) {
    Grid residuals(block.vectors.rows(), block.vectors.columns());
    codingKernels().synthesise(codes, block.count, atoms, residuals);
    asMatrix(residuals) = asMatrix(block.vectors) - asMatrix(residuals);
    return residuals;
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
