#include "core/learning/learners.h"

#include "core/learning/course.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/error.h"

namespace patchlab {

namespace {

constexpr std::array<LearnerEntry, 7> allLearners{{
    {Learner::Itkrm, "itkrm", "ITKrM", itkrmStep},
    {Learner::Ksvd, "ksvd", "K-SVD", ksvdStep},
    {Learner::Mod, "mod", "MOD", modStep},
    {Learner::Pca, "pca", "PCA", pcaStep, LearnerKind::Basis},
    {Learner::Online, "online", "Online", onlineStep, LearnerKind::Batches, mostAtomsWithGram},
    {Learner::TopK, "topk", "TopK", topKStep, LearnerKind::Batches},
    {Learner::Convolutional, "convolutional", "Convolutional", convolutionalStep, LearnerKind::Shifts},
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
    const bool once = learnerOf(options.learner).kind == LearnerKind::Basis;
    return (once ? std::min(1, options.iterations) : options.iterations) + options.refine;
}

bool isSturdy(const LearningOptions& options) {
    return options.refine > 0 || learnerOf(options.learner).kind >= LearnerKind::Batches;
}

int batchSizeFor(int atoms) {
    constexpr int fewestBlocks = 6;
    return blockSize * std::max(fewestBlocks, atoms / 2 / blockSize);
}

std::int64_t signalsPerIteration(const LearningOptions& options) {
    // A hundred iterations then make some 3,000 updates, after which little is left to gain.
    constexpr std::int64_t batches = 32;
    const auto* given = std::get_if<Dictionary>(&options.start);
    return learnerOf(options.learner).kind == LearnerKind::Batches
               ? std::min(options.patches, batches * batchSizeFor(given ? given->atomCount() : options.atoms))
               : options.patches;
}

bool learnsAroundGaps(const LearningOptions& options) {
    return options.learner == Learner::Itkrm && !options.replace && !options.adaptive && options.refine == 0;
}

Iterate withLearnedAtoms(Iterate current, const Eigen::MatrixXd& atoms, const Eigen::ArrayXd& use) {
    Eigen::MatrixXd all = asMatrix(current.dictionary).cast<double>();
    const auto fixed = static_cast<int>(all.cols() - atoms.cols());
    current.changes.clear();
    current.unused.clear();
    for (int k = 0; k < atoms.cols(); ++k) {
        const Eigen::VectorXd atom = atoms.col(k).array() - (fixed > 0 ? atoms.col(k).mean() : 0);
        if (std::isnormal(atom.norm())) {
            all.col(fixed + k) = atom.normalized();
        }
        if (k < use.size() && use[k] == 0) {
            current.unused.push_back(fixed + k);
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
    Course course(source, start, options);
    const int iterations = plannedIterations(options);
    while (true) {
        if (observer) {
            observer(course.current());
        }
        if (course.current().iteration == iterations) {
            return course.current();
        }
        try {
            course.advance(progress.step(course.current().iteration, iterations));
        } catch (const Cancelled&) {
            return course.current();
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
    if (std::get<Start>(options.start) == Start::Dct) {
        return dctOf(shape, options.atoms);
    }
    if (shape.depth > 1) {
        throw InvalidOption("wavelets are grey and flat, so colour or space-time atoms cannot start from them");
    }
    return waveletBasis(shape.side, shape.side, options.atoms);
}

} // namespace patchlab
