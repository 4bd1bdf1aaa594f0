#include "core/learning/learners.h"

#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"

namespace patchlab {

namespace {

constexpr std::array<LearnerEntry, 4> allLearners{{
    {Learner::Itkrm, "itkrm", "ITKrM", itkrmStep},
    {Learner::Ksvd, "ksvd", "K-SVD", ksvdStep},
    {Learner::Mod, "mod", "MOD", modStep},
    {Learner::Pca, "pca", "PCA", pcaStep, true},
}};

} // namespace

std::span<const LearnerEntry> learnerTable() {
    return allLearners;
}

const LearnerEntry& learnerOf(Learner learner) {
    const auto* found = std::ranges::find(allLearners, learner, &LearnerEntry::learner);
    return found != allLearners.end() ? *found : throw InvalidOption("the learner is unknown");
}

int plannedIterations(const LearningOptions& options) {
    return learnerOf(options.learner).orthonormal ? std::min(1, options.iterations) : options.iterations;
}

bool learnsAroundGaps(const LearningOptions& options) {
    return options.learner == Learner::Itkrm && !options.replace && !options.adaptive;
}

Iterate withLearnedAtoms(Iterate current, const Eigen::MatrixXd& atoms) {
    Eigen::MatrixXd all = asMatrix(current.dictionary).cast<double>();
    const Eigen::Index fixed = all.cols() - atoms.cols();
    for (Eigen::Index k = 0; k < atoms.cols(); ++k) {
        const Eigen::VectorXd atom = atoms.col(k).array() - (fixed > 0 ? atoms.col(k).mean() : 0);
        if (std::isnormal(atom.norm())) {
            all.col(fixed + k) = atom.normalized();
        }
    }
    current.dictionary = toDictionary(all);
    ++current.iteration;
    return current;
}

Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random) {
    Eigen::VectorXd atom(dimension);
    std::generate(atom.begin(), atom.end(), [&] { return random.normal(); });
    if (meanFree) {
        atom.array() -= atom.mean();
    }
    return atom.normalized();
}

Iterate runLearner(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                   const IterationObserver& observer, const Progress& progress) {
    Iterate current{start, 0, options.sparsity, source.count()};
    const LearningStep step =
        (source.masked() ? itkrmmStep : learnerOf(options.learner).makeStep)(source, start, options);
    const int iterations = plannedIterations(options);
    while (true) {
        if (observer) {
            observer(current);
        }
        if (current.iteration == iterations) {
            return current;
        }
        try {
            current = step(current, progress.step(current.iteration, iterations));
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

Dictionary startingDictionary(const LearningOptions& options, int depth) {
    if (const auto* given = std::get_if<Dictionary>(&options.start)) {
        return *given;
    }
    const PatchShape shape{options.patchSize, options.colour ? PatchShape::colours : depth};
    if (std::get<Start>(options.start) == Start::Random) {
        return randomDictionary(shape.dimension(), options.atoms, true, options.seed);
    }
    return dctOf(shape, options.atoms);
}

} // namespace patchlab
