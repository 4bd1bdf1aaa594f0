#include "core/learning/recovery.h"

#include "core/learning/learners.h"
#include "core/learning/planted.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/matching.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

constexpr int maxDimension = 1024;
constexpr int maxPlantedAtoms = 2048;

LearningOptions learningOptionsOf(const RecoveryOptions& options) {
    return {.atoms = options.startAtoms.value_or(options.adaptive ? options.dimension : options.atoms),
            .sparsity = options.startSparsity.value_or(options.adaptive ? 1 : options.sparsity),
            .iterations = options.iterations,
            .seed = options.seed,
            .replace = options.replace,
            .adaptive = options.adaptive};
}

/// ‖Ψ‖², by power iteration on ΨΨᵀ.
double squaredOperatorNorm(const Dictionary& dictionary) {
    Eigen::VectorXf direction = randomAtom(dictionary.dimension(), false, Random(0, Stream::Start)).cast<float>();
    for (int round = 0; round < 100; ++round) {
        direction = asMatrix(dictionary) * (asMatrix(dictionary).transpose() * direction.normalized());
    }
    return direction.norm();
}

Image crossGramPicture(const Eigen::MatrixXf& overlaps, const std::vector<Partner>& partners) {
    constexpr int largestSide = 128;
    const auto rows = static_cast<int>(overlaps.rows());
    std::vector<int> placeOf(overlaps.cols(), -1);
    for (int k = 0; k < rows; ++k) {
        if (partners[k].atom >= 0) {
            placeOf[partners[k].atom] = k;
        }
    }
    int columns = rows;
    for (int& place : placeOf) {
        place = place < 0 ? columns++ : place;
    }
    const int block = divideRoundingUp(columns, largestSide);
    Image picture(divideRoundingUp(columns, block), divideRoundingUp(rows, block));
    for (int j = 0; j < overlaps.cols(); ++j) {
        for (int k = 0; k < rows; ++k) {
            float& pixel = picture.at(placeOf[j] / block, k / block);
            pixel = std::max(pixel, overlaps(k, j));
        }
    }
    return picture;
}

} // namespace

double distanceOf(const StartMix& start) {
    return 2 - 2 * start.truth / std::hypot(start.truth, start.noise);
}

StartMix startAtDistance(double distance) {
    const double overlap = 1 - distance / 2;
    return {overlap, std::sqrt(1 - overlap * overlap)};
}

void validate(const RecoveryOptions& options) {
    const LearningOptions learner = learningOptionsOf(options);
    const bool diracDct = options.truth == Truth::DiracDct;
    requireInRange("dimension", options.dimension, 2, maxDimension);
    requireInRange("atoms", options.atoms, 2, diracDct ? 2 * options.dimension : maxPlantedAtoms,
                   diracDct ? "for the Dirac and DCT bases" : "");
    requireInRange("sparsity", options.sparsity, 1, std::min(options.atoms, options.dimension));
    requireInRange("signals", options.signalCount, 1, 100'000'000);
    requireInRange("noise", options.noise, 0, 1000);
    requireInRange("decay", options.decay, 0.01, 1);
    requireInRange("start atoms", learner.atoms, 1, maxPlantedAtoms);
    requireInRange("start sparsity", learner.sparsity, 1, std::min(learner.atoms, options.dimension));
    requireInRange("iterations", options.iterations, 0, 100'000);
    if (options.start) {
        requireInRange("each part of the start", options.start->truth, 0, 1e9);
        requireInRange("each part of the start", options.start->noise, 0, 1e9);
        if (options.start->truth + options.start->noise == 0) {
            throw InvalidOption("the start cannot be 0:0");
        }
    }
}

RecoveryStep assessRecovery(const Dictionary& truth, const Iterate& iterate) {
    constexpr float recoveredOverlap = 0.99F; // The paper's criterion.
    const Dictionary& learned = iterate.dictionary;
    const std::vector<Partner> partners = matchAtoms(truth, learned);
    Eigen::MatrixXf overlaps = (asMatrix(truth).transpose() * asMatrix(learned)).cwiseAbs();
    RecoveryStep step{.iteration = iterate.iteration,
                      .atoms = learned.atomCount(),
                      .sparsity = iterate.sparsity,
                      .recovered =
                          static_cast<int>((overlaps.rowwise().maxCoeff().array() >= recoveredOverlap).count()),
                      .crossGram = crossGramPicture(overlaps, matchAtomsGreedily(truth, learned))};
    double weakest = 1;
    for (int k = 0; k < truth.atomCount(); ++k) {
        const auto [atom, overlap] = partners[k];
        weakest = std::min<double>(weakest, std::abs(overlap));
        if (atom < 0) {
            step.distance = 2;
        } else {
            // From the difference, since 2 − 2·overlap has no digits left near convergence.
            const auto difference = asMatrix(truth).col(k) - std::copysign(1.0F, overlap) * asMatrix(learned).col(atom);
            step.distance = std::max<double>(step.distance, difference.squaredNorm());
            overlaps(k, atom) = 0;
        }
    }
    const double atoms = truth.atomCount();
    const double logAtoms = std::log(atoms);
    const double sparsity = iterate.sparsity;
    step.coherence = {coherence(learned), 1 / logAtoms};
    step.operatorNorm = {squaredOperatorNorm(learned), atoms / (sparsity * logAtoms)};
    step.closeness = {step.distance, 1 / std::sqrt(logAtoms)};
    step.dominance = {weakest, std::max(overlaps.maxCoeff() * logAtoms, std::sqrt(step.operatorNorm.ratio()))};
    step.sampleSize = {static_cast<double>(iterate.patches), sparsity * sparsity * atoms * logAtoms};
    return step;
}

void runRecovery(const RecoveryOptions& options, const std::function<void(const RecoveryStep&)>& observer,
                 const Progress& progress) {
    validate(options);
    const LearningOptions learner = learningOptionsOf(options);
    const Dictionary truth = plantedDictionary(options.truth, options.dimension, options.atoms, options.seed);
    const Dictionary start = options.start ? perturbedDictionary(truth, learner.atoms, options.start->truth,
                                                                 options.start->noise, options.seed)
                                           : randomDictionary(options.dimension, learner.atoms, false, options.seed);
    double before = 0;
    const auto assess = [&](const Iterate& iterate) {
        RecoveryStep step = assessRecovery(truth, iterate);
        if (before > 0) {
            step.contraction = step.distance / before;
        }
        before = step.distance;
        observer(step);
    };
    const PlantedSignals planted(truth, options.sparsity, options.noise, options.signalCount, options.seed,
                                 options.decay);
    std::ignore = runLearner(planted, start, learner, assess, progress);
    progress.throwIfStopped();
}

double distanceFloor(RecoveryOptions options, const Progress& progress) {
    constexpr int settling = 3;
    options.start = StartMix{1, 0};
    options.startAtoms = options.startSparsity = std::nullopt;
    options.replace = options.adaptive = false;
    options.iterations = settling;
    double distance = 0;
    runRecovery(options, [&](const RecoveryStep& step) { distance = step.distance; }, progress);
    return distance;
}

} // namespace patchlab
