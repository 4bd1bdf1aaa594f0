#pragma once

#include "core/image/patch_source.h"
#include "core/learning/learning.h"
#include "core/support/random.h"

#include <Eigen/Core>

#include <string_view>

namespace patchlab {

/// One iteration of a learner. It may remember earlier ones.
/// @throws Cancelled
using LearningStep = std::function<Iterate(const Iterate& current, const Progress& progress)>;
/// The source and the options outlive the step.
using StepFactory = LearningStep(const SignalSource& source, const Dictionary& start, const LearningOptions& options);

StepFactory itkrmStep, ksvdStep, modStep, pcaStep;
/// ITKrM for masked signals (Naumova and Schnass 2018).
StepFactory itkrmmStep;

struct LearnerEntry {
    Learner learner = Learner::Itkrm;
    std::string_view name; ///< On the command line and in files.
    std::string_view title;
    StepFactory* makeStep = nullptr;
    bool orthonormal = false; ///< It finds a basis, or part of one, in a single step.
};

[[nodiscard]] std::span<const LearnerEntry> learnerTable();
/// @throws InvalidOption for a value that is no learner.
[[nodiscard]] const LearnerEntry& learnerOf(Learner learner);
[[nodiscard]] int plannedIterations(const LearningOptions& options);
/// Plain ITKrM leaves pixels without data out. The other learners see them filled smoothly.
[[nodiscard]] bool learnsAroundGaps(const LearningOptions& options);

/// What `learnDictionary` learns from.
[[nodiscard]] PatchSource patchesOf(std::span<const Image> images, PatchShape shape, const LearningOptions& options,
                                    const Progress& progress);

/// Learns from any signals. For mean-free ones, atom 0 is the fixed constant atom and the rest stay orthogonal to it.
/// Of the options, those that describe patches are ignored.
[[nodiscard]] Iterate runLearner(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                                 const IterationObserver& observer, const Progress& progress);

/// The next iterate, with the directions of `atoms` for all but a constant atom. A zero keeps the old atom.
[[nodiscard]] Iterate withLearnedAtoms(Iterate current, const Eigen::MatrixXd& atoms);

/// A uniformly distributed unit vector, orthogonal to the constant atom if `meanFree`.
[[nodiscard]] Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random);

/// Independent uniformly distributed unit vectors, behind the constant atom if `meanFree`.
[[nodiscard]] Dictionary randomDictionary(int dimension, int atoms, bool meanFree, std::uint64_t seed);

/// The dictionary that `options.start` stands for. Its patches have `depth` values a pixel unless it is given.
[[nodiscard]] Dictionary startingDictionary(const LearningOptions& options, int depth = 1);

} // namespace patchlab
