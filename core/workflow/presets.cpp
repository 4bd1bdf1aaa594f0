#include "core/workflow/presets.h"

#include "core/denoise/method_table.h"
#include "core/denoise/training.h"
#include "core/image/patch_shape.h"
#include "core/learning/learners.h"

namespace patchlab {

LearningOptions presetOptions(Preset preset) {
    return preset == Preset::Denoising ? denoisingLearningOptions() : LearningOptions{};
}

Iterate learn(std::span<const Image> images, const Recipe& recipe, const IterationObserver& observer,
              const Progress& progress) {
    validate(recipe.learning);
    if (recipe.spaceTime) {
        LearningOptions options = recipe.learning;
        options.colour = false;
        options.start = startingDictionary(options, PatchShape::frames);
        return learnDictionary(images, options, observer, progress);
    }
    // The denoiser itself has no colour atoms, so those are learned from all patches.
    if (recipe.preset == Preset::Paper || startingDictionary(recipe.learning).patchSize() == 0) {
        return learnDictionary(images, recipe.learning, observer, progress);
    }
    std::vector<ImageNoise> noise;
    for (const Image& image : images) {
        noise.push_back(noiseOf(image, {.sigma = recipe.sigma}, progress.silent()));
    }
    return learnFromNoisy(images, noise, recipe.learning, observer, progress);
}

const std::map<std::string, Preset>& presetNames() {
    static const std::map<std::string, Preset> names{{"paper", Preset::Paper}, {"denoising", Preset::Denoising}};
    return names;
}

const std::map<std::string, Start>& startNames() {
    static const std::map<std::string, Start> names{{"random", Start::Random}, {"dct", Start::Dct}};
    return names;
}

const std::map<std::string, Learner>& learnerNames() {
    static const auto names = [] {
        std::map<std::string, Learner> byName;
        for (const LearnerEntry& entry : learnerTable()) {
            byName.emplace(entry.name, entry.learner);
        }
        return byName;
    }();
    return names;
}

std::string_view titleOf(Learner learner) {
    return learnerOf(learner).title;
}

int iterationsOf(const Recipe& recipe) {
    return plannedIterations(recipe.learning);
}

const std::map<std::string, Method>& methodNames() {
    static const auto names = [] {
        std::map<std::string, Method> byName;
        for (const MethodSettings& settings : methodTable()) {
            byName.emplace(settings.name, settings.method);
        }
        return byName;
    }();
    return names;
}

bool learnsAroundGaps(const Recipe& recipe) {
    return recipe.preset == Preset::Paper && learnsAroundGaps(recipe.learning);
}

} // namespace patchlab
