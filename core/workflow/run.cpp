#include "core/workflow/run.h"

#include "core/blur/add_blur.h"
#include "core/image/display.h"
#include "core/image/quality.h"
#include "core/noise/add_noise.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/inspection.h"
#include "core/sparse/signal_rows.h"

namespace patchlab {
namespace {

std::optional<double> knownSigma(const RunSettings& settings) {
    return settings.addedSigma > 0 ? std::optional(settings.addedSigma) : std::nullopt;
}

} // namespace

RunPicture completeRun(CleanAndNoisy patches, CleanAndNoisy picture, const RunRecord& record,
                       const RunObserver& observer) {
    using enum RunObserver::Stage;
    const Dictionary dictionary = record.history.empty() ? learnForRun(patches.clean, patches.noisy, record.settings,
                                                                       observer.iterated, observer.begin(Learning))
                                                               .dictionary
                                                         : record.history.latest().dictionary;
    if (!record.measurements) {
        observer.measured(measureRun(patches.clean, record.settings, dictionary, observer.begin(Measuring)));
    }
    return pictureForRun(picture.clean, picture.noisy, record.settings, dictionary, observer.begin(Denoising));
}

Image withAddedDamage(const Image& clean, double sigma, double blur, const Progress& progress) {
    return addNoise(addBlur(clean, blur), sigma, 0, progress);
}

Recipe recipeOf(const RunSettings& settings) {
    Recipe recipe = settings.recipe;
    recipe.sigma = knownSigma(settings);
    return recipe;
}

Iterate learnForRun(const Image& clean, const Image& input, const RunSettings& settings, const CurveObserver& observer,
                    const Progress& progress) {
    Iterate learned = learnWithCurve({&input, 1}, {&clean, 1}, recipeOf(settings), observer, progress);
    progress.throwIfStopped();
    return learned;
}

Decay decayIn(const Image& image, const Recipe& recipe, const Dictionary& dictionary, const DecayOptions& options,
              const Progress& progress) {
    std::vector<Image> copy;
    return recipe.window > 0
               ? measureDecay(signalsOf(image, recipe.window), dictionary, options, progress)
               : measureDecay(filteredFor(recipe, {&image, 1}, copy, progress).front(), dictionary, options, progress);
}

Measurements measureRun(const Image& clean, const RunSettings& settings, const Dictionary& dictionary,
                        const Progress& progress) {
    const DecayOptions options{.depth = settings.depth};
    const int window = settings.recipe.window;
    return {decayIn(clean, settings.recipe, dictionary, options, progress.part(0, 0.6)),
            window > 0 ? measureCosineDecay(signalsOf(clean, window), options, progress.part(0.6, 1))
                       : decayIn(clean, settings.recipe, dctOf(requireShape(dictionary), dictionary.dimension()),
                                 options, progress.part(0.6, 1)),
            coherence(dictionary),
            conditionNumber(dictionary),
            false,
            settings.recipe.preset == Preset::Denoising
                ? atomShares(clean, dictionary, std::min(settings.recipe.learning.sparsity, dictionary.atomCount() - 1),
                             progress.silent())
                : std::vector<double>()};
}

RunPicture pictureForRun(const Image& clean, const Image& input, const RunSettings& settings,
                         const Dictionary& dictionary, const Progress& progress) {
    if (const LearningOptions& options = settings.recipe.learning; settings.recipe.window > 0) {
        const int sparsity = std::min(options.sparsity, dictionary.atomCount());
        return {rebuildSignals(input, dictionary, sparsity, options.learner == Learner::Convolutional, progress)};
    }
    RunPicture picture{denoise(input, denoisingOf(settings, dictionary), progress).image};
    if (settings.damaged()) {
        picture.quality = qualityOf(clean, picture.denoised, progress.silent());
    }
    picture.removedDeviation = typicalDifference(input, picture.denoised);
    return picture;
}

DenoiseOptions denoisingOf(const RunSettings& settings, const Dictionary& dictionary) {
    return {.method = settings.method,
            .sigma = knownSigma(settings),
            .dictionary = dictionary,
            .mask = settings.mask,
            .psf = settings.addedBlur > 0 ? PsfChoice(settings.addedBlur) : PsfChoice()};
}

Quality qualityOf(const Image& reference, const Image& image, const Progress& progress) {
    std::optional<double> peak;
    if (!reference.info().peak) {
        const DisplayRange range = stretchedRanges(reference).front();
        peak = range.white - range.black;
    }
    return {psnr(reference, image, peak), ssim(reference, image, peak, progress)};
}

} // namespace patchlab
