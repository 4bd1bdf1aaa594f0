#include "core/learning/learning.h"

#include "core/image/gaps.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/validation.h"

#include <algorithm>
#include <atomic>
#include <iterator>

namespace patchlab {
namespace {

bool hasGaps(const Image& image, const Progress& progress) {
    std::atomic<bool> found = false;
    forEachSlab(image.height(), progress, [&](cv::Range slab) {
        const Region rows{0, slab.start, image.width(), slab.size()};
        for (int channel = 0; channel < image.pictureChannels(); ++channel) {
            if (mayHaveGaps(image, channel, rows) && cv::countNonZero(gapsOf(image, channel, rows)) > 0) {
                found = true;
            }
        }
    });
    return found;
}

void requireValidLearner(const LearningOptions& options, int atoms, int dimension) {
    const LearnerEntry& entry = learnerOf(options.learner);
    if (entry.kind == LearnerKind::Basis) {
        requireInRange("atoms", atoms, 1, dimension, fmt::format("for {}, which finds a basis", entry.title));
    }
    requireInRange("atoms", atoms, 1, entry.mostAtoms, fmt::format("for {}", entry.title));
    if ((options.replace || options.adaptive) && options.learner != Learner::Itkrm) {
        throw InvalidOption("only ITKrM can replace atoms or adapt");
    }
    if ((options.positive || options.penalty) && options.learner != Learner::Online) {
        throw InvalidOption("only the online learner takes a λ, or keeps the codes positive");
    }
    if (options.penalty && !(std::isfinite(*options.penalty) && *options.penalty > 0)) {
        throw InvalidOption(fmt::format("λ must be a number above 0, not {}", *options.penalty));
    }
    if (options.refine > 0 && (options.positive || entry.kind == LearnerKind::Shifts)) {
        throw InvalidOption("MOD cannot refine positive or convolutional atoms");
    }
    requireInRange("refine", options.refine, 0, 1'000'000);
    requireInRange("iterations", options.iterations, 0, 1'000'000);
    if (options.patches < 1) {
        throw InvalidOption(fmt::format("patches must be at least 1, not {}", options.patches));
    }
}

} // namespace

PatchSource patchesOf(std::span<const Image> images, PatchShape shape, const LearningOptions& options,
                      const Progress& progress) {
    std::vector<Grid> planes;
    const bool masked = learnsAroundGaps(options) &&
                        std::ranges::any_of(images, [&](const Image& image) { return hasGaps(image, progress); });
    std::vector<Grid> known;
    for (const Image& image : images) {
        requireDepth(image, shape.depth);
        std::ranges::move(planesOfDepth(image, image.bounds(), shape.depth, progress), std::back_inserter(planes));
        if (masked) {
            cv::Mat values;
            cv::merge(std::vector<cv::Mat>(shape.depth, cv::Mat1f((gapsOf(image, image.bounds()) == 0) / 255)), values);
            known.resize(planes.size(), toGrid(values.reshape(1)));
        }
    }
    PatchSource patches(std::move(planes), shape, signalsPerIteration(options), options.seed, progress);
    patches.mask(std::move(known));
    if (options.replace || options.adaptive || learnerOf(options.learner).kind == LearnerKind::Batches) {
        patches.shuffle();
    }
    return patches;
}

void validate(const LearningOptions& options) {
    const auto* given = std::get_if<Dictionary>(&options.start);
    const auto [patchSize, depth] =
        given ? requireShape(*given) : PatchShape{options.patchSize, options.colour ? PatchShape::colours : 1};
    const int atoms = given ? given->atomCount() : options.atoms;
    requireInRange("patch size", patchSize, minPatchSize, maxPatchSize);
    requireInRange("atoms", atoms, 2, maxAtoms);
    requireInRange("sparsity", options.sparsity, 1, std::min(atoms, patchSize * patchSize * depth) - 1,
                   fmt::format("for {0} atoms of {1}×{1} pixels", atoms, patchSize));
    requireValidLearner(options, atoms, patchSize * patchSize * depth);
    if (options.colour && depth != PatchShape::colours) {
        throw InvalidOption("colour atoms need a starting dictionary of colour atoms");
    }
    if (given && std::ranges::max(given->atom(0)) - std::ranges::min(given->atom(0)) > 1e-5F) {
        throw InvalidOption("the first atom of the starting dictionary must be constant");
    }
}

Iterate learnDictionary(std::span<const Image> images, const LearningOptions& options,
                        const IterationObserver& observer, const Progress& progress) {
    validate(options);
    const Dictionary start = startingDictionary(options);
    try {
        return runLearner(patchesOf(images, requireShape(start), options, progress), start, options, observer,
                          progress);
    } catch (const Cancelled&) {
        return {start, 0, options.sparsity};
    }
}

LearningOptions signalOptions(int dimension) {
    constexpr int mostValues = 1 << 20; // Or the cost would grow with the square of a long signal's length.
    constexpr int refinements = 20;
    const int atoms = std::min(dimension, std::max(LearningOptions().atoms, mostValues / std::max(1, dimension)));
    return {.atoms = atoms, .sparsity = std::clamp(atoms - 1, 1, LearningOptions().sparsity), .refine = refinements};
}

Dictionary prepareSignals(StoredSignals& source, const LearningOptions& options, bool whole) {
    if (source.count() == 0) {
        throw Error("there are no signals to learn from");
    }
    const auto* given = std::get_if<Dictionary>(&options.start);
    const bool cosines = !given && std::get<Start>(options.start) == Start::Dct;
    const int atoms = given ? given->atomCount() : options.atoms;
    requireInRange("the number of atoms", atoms, 1, cosines ? std::min(source.dimension(), maxAtoms) : maxAtoms,
                   cosines ? "to start from the DCT" : "");
    requireValidLearner(options, atoms, source.dimension());
    if (options.replace || options.adaptive) {
        requireInRange("the length of a signal", source.dimension(), 2, maxSignalDimension,
                       "to replace atoms or adapt");
    }
    if (options.replace || options.adaptive || learnerOf(options.learner).kind == LearnerKind::Batches) {
        source.shuffle();
    }
    Dictionary start = given     ? *given
                       : cosines ? cosineBasis(source.dimension(), atoms)
                       : std::get<Start>(options.start) == Start::Wavelets
                           ? waveletBasis(source.dimension(), 1, atoms)
                           : randomDictionary(source.dimension(), atoms, false, options.seed);
    source.requireSuitable(start, options.sparsity);
    if (isSturdy(options)) {
        source.bound();
    }
    source.sample(whole ? options.patches : allPatches, options.seed);
    if (whole && learnerOf(options.learner).kind == LearnerKind::Batches) {
        source.draw(signalsPerIteration(options)); // Few signals need as many updates as many do.
    }
    return options.positive ? toDictionary(asMatrix(start).cwiseAbs().cast<double>()) : start;
}

Iterate learnFromSignals(const Signals& data, const LearningOptions& options, const IterationObserver& observer,
                         const Progress& progress) {
    StoredSignals source(data);
    const Dictionary start = prepareSignals(source, options);
    return runLearner(source, start, options, observer, progress);
}

} // namespace patchlab
