#pragma once

#include "core/image/signal_source.h"
#include "core/learning/learning.h"
#include "core/support/random.h"

#include <Eigen/Core>

namespace patchlab {

/// Runs ITKrM on any signals. For mean-free ones, atom 0 is the fixed constant atom and the rest stay orthogonal to it.
/// Of the options, those that describe patches are ignored.
[[nodiscard]] Iterate runItkrm(const SignalSource& source, const Dictionary& start, const LearningOptions& options,
                               const IterationObserver& observer, const Progress& progress);

/// A uniformly distributed unit vector, orthogonal to the constant atom if `meanFree`.
[[nodiscard]] Eigen::VectorXd randomAtom(int dimension, bool meanFree, Random random);

/// Independent uniformly distributed unit vectors, behind the constant atom if `meanFree`.
[[nodiscard]] Dictionary randomDictionary(int dimension, int atoms, bool meanFree, std::uint64_t seed);

/// The dictionary that `options.start` stands for.
[[nodiscard]] Dictionary startingDictionary(const LearningOptions& options);

} // namespace patchlab
