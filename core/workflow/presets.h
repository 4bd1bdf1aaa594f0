#pragma once

#include "core/denoise/denoise.h"
#include "core/learning/recovery.h"
#include "core/learning/update.h"
#include "core/sparse/decay.h"

#include <algorithm>
#include <map>
#include <string>

namespace patchlab {

enum class Preset {
    Paper,     ///< Learns from all patches of the brightness.
    Denoising, ///< Learns from the patches that stand out from the noise, as the denoiser does.
};

[[nodiscard]] LearningOptions presetOptions(Preset preset);

/// How to learn a dictionary: the preset chooses the patches, and the options everything else.
struct Recipe {
    Preset preset = Preset::Paper;
    LearningOptions learning;
    std::optional<double> sigma; ///< For the denoising preset; estimated if not given.
    bool spaceTime = false;      ///< The images are volumes of five frames, and the atoms span them.
    /// For the denoising preset: learns on a first result, and draws no atom anew, so that the atoms hold no noise.
    bool prefilter = false;
    /// If this is set, the image's rows are no picture, and the signals are their windows of this length.
    int window = 0;
    /// For the paper's preset: the atoms learn from whitened pictures, and are measured on those.
    bool whiten = false;

    bool operator==(const Recipe&) const = default;
};

/// For signals, what their length allows is checked only when they are learned.
/// @throws InvalidOption
void validate(const Recipe& recipe);

/// From pictures.
[[nodiscard]] Iterate learn(std::span<const Image> images, const Recipe& recipe, const IterationObserver& observer,
                            const Progress& progress);

/// The pictures themselves or, if the recipe whitens, their copies in `store`.
[[nodiscard]] std::span<const Image> filteredFor(const Recipe& recipe, std::span<const Image> images,
                                                 std::vector<Image>& store, const Progress& progress);

/// What the next iteration of such learning does to one atom.
/// @throws Error that says why there is no such update; Cancelled
[[nodiscard]] AtomUpdate explainUpdate(const Image& image, const Recipe& recipe, const Iterate& current, int atom,
                                       int examples, const Progress& progress = {});

/// The words for these choices on the command line and in files.
[[nodiscard]] const std::map<std::string, Preset>& presetNames();
[[nodiscard]] const std::map<std::string, Start>& startNames();
[[nodiscard]] const std::map<std::string, Learner>& learnerNames();
[[nodiscard]] const std::map<std::string, Truth>& truthNames();
[[nodiscard]] const std::map<std::string, Coder>& coderNames();
[[nodiscard]] const std::map<std::string, Method>& methodNames();

/// As people write it, such as "K-SVD".
[[nodiscard]] std::string_view titleOf(Learner learner);
/// Those that the options ask for, or fewer if the learner needs no more.
[[nodiscard]] int iterationsOf(const Recipe& recipe);

template <typename Choice>
[[nodiscard]] std::string nameOf(Choice choice, const std::map<std::string, Choice>& names) {
    return std::ranges::find(names, choice, &std::pair<const std::string, Choice>::second)->first;
}

/// Whether pixels without data are left out, and not just filled smoothly.
[[nodiscard]] bool learnsAroundGaps(const Recipe& recipe);

} // namespace patchlab
