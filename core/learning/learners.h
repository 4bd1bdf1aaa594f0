#pragma once

#include "core/image/patch_source.h"
#include "core/learning/learning.h"
#include "core/sparse/stored_signals.h"
#include "core/support/random.h"

#include <Eigen/Core>

#include <string_view>

namespace patchlab {

/// One iteration of a learner. It may remember earlier ones.
/// @throws Cancelled
using LearningStep = std::function<Iterate(const Iterate& current, const Progress& progress)>;
/// The source and the options outlive the step.
using StepFactory = LearningStep(const SignalSource& source, const Dictionary& start, const LearningOptions& options);

StepFactory itkrmStep, ksvdStep, modStep, pcaStep, onlineStep, topKStep, convolutionalStep;
/// ITKrM for masked signals (Naumova and Schnass 2018).
StepFactory itkrmmStep;

enum class LearnerKind {
    Passes,  ///< Each iteration codes all its signals, and then updates the atoms.
    Basis,   ///< It finds an orthonormal basis, or part of one, in a single step.
    Batches, ///< It updates the atoms after each small batch, and remembers earlier ones.
    Shifts,  ///< It learns from what the signals are windows of.
};

struct LearnerEntry {
    Learner learner = Learner::Itkrm;
    std::string_view name; ///< On the command line and in files.
    std::string_view title;
    StepFactory* makeStep = nullptr;
    LearnerKind kind = LearnerKind::Passes;
    int mostAtoms = maxAtoms;
};

[[nodiscard]] std::span<const LearnerEntry> learnerTable();
/// @throws InvalidOption for a value that is no learner.
[[nodiscard]] const LearnerEntry& learnerOf(Learner learner);
[[nodiscard]] int plannedIterations(const LearningOptions& options);
/// Whether wild signals are shortened and unused atoms start again. The classic learners are as published.
[[nodiscard]] bool isSturdy(const LearningOptions& options);
/// Signals between two updates of a learner that takes batches. Each update costs as much as coding K/2 of them.
[[nodiscard]] int batchSizeFor(int atoms);
/// The most that one iteration looks at.
[[nodiscard]] std::int64_t signalsPerIteration(const LearningOptions& options);
/// Plain ITKrM leaves pixels without data out. The other learners see them filled smoothly.
[[nodiscard]] bool learnsAroundGaps(const LearningOptions& options);

/// What `learnDictionary` learns from.
[[nodiscard]] PatchSource patchesOf(std::span<const Image> images, PatchShape shape, const LearningOptions& options,
                                    const Progress& progress);

/// Learns from any signals. For mean-free ones, atom 0 is the fixed constant atom and the rest stay orthogonal to it.
/// Of the options, those that describe patches are ignored.
[[nodiscard]] Iterate runLearner(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                                 const IterationObserver& observer, const Progress& progress);

/// Checks the options against the signals, and prepares those for the learner. Returns the start. Unless they
/// are `whole`, they are one of many batches, and an iteration takes each of them once.
/// @throws Error as `learnFromSignals`.
[[nodiscard]] Dictionary prepareSignals(StoredSignals& source, const LearningOptions& options, bool whole = true);

/// The next iterate, with the directions of `atoms` for all but a constant atom. A zero keeps the old atom.
/// `use` has a number for each of `atoms`, which is 0 if no signal chose it.
[[nodiscard]] Iterate withLearnedAtoms(Iterate current, const Eigen::MatrixXd& atoms, const Eigen::ArrayXd& use = {});

/// A uniformly distributed unit vector, orthogonal to the constant atom if `meanFree`.
[[nodiscard]] Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random);

/// Independent uniformly distributed unit vectors, behind the constant atom if `meanFree`.
[[nodiscard]] Dictionary randomDictionary(int dimension, int atoms, bool meanFree, std::uint64_t seed);

/// The dictionary that `options.start` stands for. Its patches have `depth` values a pixel unless it is given.
[[nodiscard]] Dictionary startingDictionary(const LearningOptions& options, int depth = 1);

} // namespace patchlab
