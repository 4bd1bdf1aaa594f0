#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"
#include "core/sparse/signals.h"
#include "core/support/progress.h"

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <variant>

namespace patchlab {

enum class Start { Random, Dct, Wavelets };

enum class Learner {
    Itkrm,         ///< Pali, Schnass and Steinicke, Table I.
    Ksvd,          ///< Approximate K-SVD (Rubinstein, Zibulevsky and Elad 2008).
    Mod,           ///< The method of optimal directions (Engan et al. 1999).
    Pca,           ///< The principal axes, in one step. There are at most as many as a patch has values.
    Online,        ///< Lowers the ℓ₁ cost in small batches (Mairal et al. 2010).
    TopK,          ///< A sparse autoencoder (Gao et al. 2024). The atoms are its decoder.
    Convolutional, ///< Each atom matches at every shift, and `sparsity` counts for each atom's length or area.
};

inline constexpr std::int64_t allPatches = std::numeric_limits<std::int64_t>::max();

/// The defaults are the paper's.
struct LearningOptions {
    int atoms = 64;   ///< Including the constant atom.
    int sparsity = 3; ///< Atoms selected per patch (S).
    int iterations = 100;
    int patchSize = 8;
    std::int64_t patches = 1'000'000; ///< If the images hold more, each iteration takes a fresh sample of this many.
    /// A dictionary given here, with its constant atom first, also sets `atoms` and `patchSize`.
    std::variant<Start, Dictionary> start = Start::Random;
    std::uint64_t seed = 0;
    /// Merges atoms that are nearly alike, and fills the gaps with candidates learned from the residuals.
    bool replace = false;
    /// Also removes rare atoms, adds good candidates and adjusts the sparsity; `atoms` and `sparsity` are only the
    /// start.
    bool adaptive = false;
    Learner learner = Learner::Itkrm; ///< Only ITKrM can replace or adapt.
    bool colour = false;              ///< Atoms have 3p² values: red, green and blue for each pixel in turn.
    bool redraw = true;               ///< ITKrM draws an atom anew that no signal chose. Otherwise that stays as it is.
    /// Iterations of MOD after the others. With any, a wild signal is shortened and an unused atom starts again, as
    /// they always are for `Online`, `TopK` and `Convolutional`.
    int refine = 0;
    bool positive = false;         ///< For `Online`: no coefficient is negative, nor any atom for signals.
    std::optional<double> penalty; ///< For `Online`: λ. Without it, λ gives a signal `sparsity` atoms on average.

    bool operator==(const LearningOptions&) const = default;
};

/// What replacement, adaptivity or a new start did to the atom at one place.
struct AtomChange {
    enum class Kind { Added, Merged, Removed };

    Kind kind = Kind::Added;
    int place = 0;

    bool operator==(const AtomChange&) const = default;
};

/// The state of learning after some iterations; after none, it is the start.
struct Iterate {
    Dictionary dictionary;
    int iteration = 0;
    int sparsity = 0;
    std::int64_t patches = 0; ///< Used per iteration.
    /// For each atom, a number that it keeps while others come and go. Empty if those are the atoms' indices.
    std::vector<int> places;
    std::vector<AtomChange> changes; ///< In this iteration.
    std::vector<int> unused;         ///< The atoms that no signal chose in it.
    double penalty = 0;              ///< The λ that `Online` has come to.

    bool operator==(const Iterate&) const = default;
};

using IterationObserver = std::function<void(const Iterate&)>;

/// @throws InvalidOption naming the first option that is out of range.
void validate(const LearningOptions& options);

/// Learns a dictionary for the mean-free patches of the images' brightness, or colours.
/// `observer` sees every iterate. A stop request ends learning early and returns the last complete one.
/// @throws Error if the images are constant or smaller than a patch.
[[nodiscard]] Iterate learnDictionary(std::span<const Image> images, const LearningOptions& options = {},
                                      const IterationObserver& observer = {}, const Progress& progress = {});

[[nodiscard]] inline Iterate learnDictionary(const Image& image, const LearningOptions& options = {},
                                             const IterationObserver& observer = {}, const Progress& progress = {}) {
    return learnDictionary(std::span(&image, 1), options, observer, progress);
}

/// What suits most signals of this length: ITKrM and then MOD, with as many atoms as values up to 1,024, and
/// fewer beyond.
[[nodiscard]] LearningOptions signalOptions(int dimension);

/// Learns a dictionary for any signals, as they are: no mean is removed and no atom is fixed. `patches` counts signals,
/// and `patchSize` and `colour` are ignored. `Convolutional` atoms are as long as the windows of `data`. Otherwise like
/// `learnDictionary`.
/// @throws Error if there are none, or if a signal's energy is no finite float.
[[nodiscard]] Iterate learnFromSignals(const Signals& data, const LearningOptions& options = {},
                                       const IterationObserver& observer = {}, const Progress& progress = {});

} // namespace patchlab
