#include "core/learning/itkrm.h"

#include "core/learning/atom_pool.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"

namespace patchlab {

Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random) {
    Eigen::VectorXd atom(dimension);
    std::generate(atom.begin(), atom.end(), [&] { return random.normal(); });
    if (meanFree) {
        atom.array() -= atom.mean();
    }
    return atom.normalized();
}

Iterate runItkrm(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                 const IterationObserver& observer, const Progress& progress) {
    Iterate current{start, 0, options.sparsity, source.count()};
    AtomPool pool(start, source.meanFree(), options);
    while (true) {
        if (observer) {
            observer(current);
        }
        if (current.iteration == options.iterations) {
            return current;
        }
        try {
            current = pool.advance(current, gatherEvidence(source, current, options,
                                                           progress.step(current.iteration, options.iterations)));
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
