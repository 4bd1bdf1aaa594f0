#include "core/workflow/run.h"

#include "core/image/display.h"
#include "core/image/quality.h"

namespace patchlab {
namespace {

std::optional<double> knownSigma(const RunSettings& settings) {
    return settings.addedSigma > 0 ? std::optional(settings.addedSigma) : std::nullopt;
}

} // namespace

Iterate learnForRun(const Image& input, const RunSettings& settings, const IterationObserver& observer,
                    const Progress& progress) {
    Recipe recipe = settings.recipe;
    recipe.sigma = knownSigma(settings);
    return learn({&input, 1}, recipe, observer, progress);
}

Measurements measureRun(const Image& input, const RunSettings& settings, const Dictionary& dictionary,
                        const Progress& progress) {
    const DecayOptions options{.depth = settings.depth};
    return {measureDecay(input, dictionary, options, progress.part(0, 0.6)),
            measureDecay(input, dctBasis(dictionary.patchSize()), options, progress.part(0.6, 1)),
            coherence(dictionary), conditionNumber(dictionary)};
}

DenoiseResult denoiseForRun(const Image& input, const RunSettings& settings, const Dictionary& dictionary,
                            const Progress& progress) {
    return denoise(input, {.method = settings.method, .sigma = knownSigma(settings), .dictionary = dictionary},
                   progress);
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
