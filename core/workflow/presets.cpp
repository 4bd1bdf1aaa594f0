#include "core/workflow/presets.h"

#include "core/denoise/method_table.h"
#include "core/denoise/training.h"
#include "core/image/patch_shape.h"
#include "core/image/sampling.h"
#include "core/image/whitening.h"
#include "core/learning/learners.h"
#include "core/pipeline/pipeline.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/signal_rows.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

/// Only the parts that learning looks at are denoised.
PatchSource prefilteredPatches(std::span<const Image> images, const Recipe& recipe, int side,
                               const Progress& progress) {
    std::vector<Image> parts;
    std::vector<ImageNoise> noise;
    for (const Image& image : images) {
        const Pipeline pipeline(Frames(std::shared_ptr<const Image>(std::shared_ptr<void>(), &image)),
                                {.method = Method::Fast, .sigma = recipe.sigma, .stripes = Stripes::None});
        for (const Region& region : sampleRegions(image)) {
            DenoiseResult first = pipeline.render(0, region, progress.silent());
            noise.push_back(noiseWith(first.image, first.model, progress.silent()));
            parts.push_back(std::move(first.image));
        }
    }
    return noisyPatches(parts, noise, side, recipe.learning, true);
}

PatchSource patchesFor(std::span<const Image> images, const Recipe& recipe, PatchShape shape,
                       const Progress& progress) {
    // The denoiser itself has only flat grey atoms, so others are learned from all patches.
    if (recipe.preset == Preset::Paper || shape.depth > 1) {
        std::vector<Image> copies;
        return patchesOf(filteredFor(recipe, images, copies, progress), shape, recipe.learning, progress);
    }
    if (recipe.prefilter) {
        return prefilteredPatches(images, recipe, shape.side, progress);
    }
    std::vector<ImageNoise> noise;
    for (const Image& image : images) {
        noise.push_back(noiseOf(image, {.sigma = recipe.sigma}, progress.silent()));
    }
    return noisyPatches(images, noise, shape.side, recipe.learning);
}

} // namespace

LearningOptions presetOptions(Preset preset) {
    return preset == Preset::Denoising ? denoisingLearningOptions() : LearningOptions{};
}

void validate(const Recipe& recipe) {
    if (recipe.window == 0) {
        validate(recipe.learning);
    }
    if (recipe.whiten && recipe.preset != Preset::Paper) {
        throw InvalidOption("whitening would raise the noise, so only the paper's preset takes it");
    }
}

std::span<const Image> filteredFor(const Recipe& recipe, std::span<const Image> images, std::vector<Image>& store,
                                   const Progress& progress) {
    if (!recipe.whiten) {
        return images;
    }
    std::ranges::transform(images, std::back_inserter(store),
                           [&](const Image& image) { return whitened(image, progress); });
    return store;
}

Iterate learn(std::span<const Image> images, const Recipe& recipe, const IterationObserver& observer,
              const Progress& progress) {
    validate(recipe.learning);
    LearningOptions options = recipe.learning;
    options.colour = options.colour && !recipe.spaceTime;
    options.redraw = options.redraw && !recipe.prefilter;
    const Dictionary start = startingDictionary(options, recipe.spaceTime ? PatchShape::frames : 1);
    try {
        return runLearner(patchesFor(images, recipe, requireShape(start), progress), start, options, observer,
                          progress);
    } catch (const Cancelled&) {
        return {start, 0, options.sparsity};
    }
}

AtomUpdate explainUpdate(const Image& image, const Recipe& recipe, const Iterate& current, int atom, int examples,
                         const Progress& progress) {
    if (recipe.learning.learner != Learner::Itkrm) {
        throw Error(
            fmt::format("this view shows ITKrM's update, and the run is one of {}", titleOf(recipe.learning.learner)));
    }
    if (recipe.learning.refine > 0 && current.iteration >= recipe.learning.iterations) {
        throw Error(fmt::format("this view shows ITKrM's update, and from iteration {} on MOD refines",
                                recipe.learning.iterations));
    }
    if (recipe.window > 0) {
        StoredSignals source(signalsOf(image, recipe.window));
        std::ignore = prepareSignals(source, recipe.learning);
        return explainUpdate(source, current, atom, examples, progress);
    }
    return explainUpdate(patchesFor({&image, 1}, recipe, requireShape(current.dictionary), progress), current, atom,
                         examples, progress);
}

const std::map<std::string, Coder>& coderNames() {
    static const std::map<std::string, Coder> names{
        {"omp", Coder::Omp}, {"thresholding", Coder::Thresholding}, {"lasso", Coder::Lasso}};
    return names;
}

const std::map<std::string, Truth>& truthNames() {
    static const std::map<std::string, Truth> names{{"dirac-dct", Truth::DiracDct}, {"random", Truth::Random}};
    return names;
}

const std::map<std::string, Preset>& presetNames() {
    static const std::map<std::string, Preset> names{{"paper", Preset::Paper}, {"denoising", Preset::Denoising}};
    return names;
}

const std::map<std::string, Start>& startNames() {
    static const std::map<std::string, Start> names{
        {"random", Start::Random}, {"dct", Start::Dct}, {"wavelets", Start::Wavelets}};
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
