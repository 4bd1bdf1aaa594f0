#include "core/learning/itkrm.h"

#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"
#include "core/support/parallel.h"
#include "core/support/random.h"

namespace patchlab {
namespace {

Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random) {
    Eigen::VectorXd atom(dimension);
    std::generate(atom.begin(), atom.end(), [&] { return random.normal(); });
    if (meanFree) {
        atom.array() -= atom.mean();
    }
    return atom.normalized();
}

/// Column k is Σ sign(c_k)·a + |c_k|·ψ_k over the signals that selected atom k: Table I before normalising.
Eigen::MatrixXd residualMeans(const SignalSource& source, const PackedDictionary& dictionary, const Iterate& current,
                              const Progress& progress) {
    const int atoms = dictionary.atoms.rows();
    Eigen::MatrixXd total = Eigen::MatrixXd::Zero(source.dimension(), atoms);
    parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
        Grid sums(atoms, source.dimension());
        Eigen::VectorXf weights = Eigen::VectorXf::Zero(atoms);
        BlockCoder coder(dictionary, current.sparsity);
        source.forEachBlock(current.iteration, chunk, [&](SignalBlock& block) {
            codingKernels().sumResiduals(block, coder.threshold(block), dictionary.atoms, sums,
                                         std::span(weights.data(), weights.size()));
        });
        asMatrix(sums) += weights.asDiagonal() * asMatrix(dictionary.atoms);
        return [&total, sums = std::move(sums)] { total += asMatrix(sums).transpose().cast<double>(); };
    });
    return total;
}

Iterate nextIterate(const SignalSource& source, const Iterate& current, std::uint64_t seed, const Progress& progress) {
    const int fixedAtoms = source.meanFree() ? 1 : 0;
    const Eigen::MatrixXd means = residualMeans(source, pack(current.dictionary, fixedAtoms), current, progress);

    Eigen::MatrixXd atoms = asMatrix(current.dictionary).cast<double>();
    for (int k = 0; k < means.cols(); ++k) {
        auto atom = atoms.col(fixedAtoms + k);
        atom = means.col(k);
        if (source.meanFree()) {
            atom.array() -= atom.mean(); // Rounding would let the constant component creep back.
        }
        const bool unused = atom.norm() == 0;
        atom = unused ? randomAtom(source.dimension(), source.meanFree(),
                                   Random(seed, Stream::Redraw, current.iteration, k))
                      : Eigen::VectorXd(atom.normalized());
    }
    return {toDictionary(atoms), current.iteration + 1, current.sparsity, current.patches};
}

} // namespace

Iterate runItkrm(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                 const IterationObserver& observer, const Progress& progress) {
    Iterate current{start, 0, options.sparsity, source.count()};
    while (true) {
        if (observer) {
            observer(current);
        }
        if (current.iteration == options.iterations) {
            return current;
        }
        const double share = 1.0 / options.iterations;
        try {
            current = nextIterate(source, current, options.seed,
                                  progress.part(current.iteration * share, (current.iteration + 1) * share));
        } catch (const Cancelled&) {
            return current;
        }
    }
}

Dictionary randomDictionary(int dimension, int atoms, bool meanFree, std::uint64_t seed) {
    Eigen::MatrixXd matrix(dimension, atoms);
    for (int k = 0; k < atoms; ++k) {
        matrix.col(k) = randomAtom(dimension, meanFree, Random(seed, Stream::Start, k));
    }
    if (meanFree) {
        matrix.col(0).setConstant(1 / std::sqrt(dimension));
    }
    return toDictionary(matrix);
}

Dictionary startingDictionary(const LearningOptions& options) {
    if (const auto* given = std::get_if<Dictionary>(&options.start)) {
        return *given;
    }
    return std::get<Start>(options.start) == Start::Dct
               ? dctDictionary(options.patchSize, options.atoms)
               : randomDictionary(options.patchSize * options.patchSize, options.atoms, true, options.seed);
}

} // namespace patchlab
