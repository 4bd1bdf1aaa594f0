#include "core/denoise/denoise.h"

#include "core/denoise/inpaint.h"
#include "core/denoise/method_table.h"
#include "core/denoise/plan.h"
#include "core/denoise/training.h"
#include "core/image/gaps.h"
#include "core/image/mask_editing.h"
#include "core/image/patch_source.h"
#include "core/noise/hot_pixels.h"
#include "core/noise/sigma.h"
#include "core/sparse/block_coder.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

void repair(const Image& original, DenoisePlan& plan, const DenoiseOptions& options, const Progress& progress) {
    Image image = withGaps(original, options.mask);
    if (options.hotPixels) {
        std::vector<Image*> frames{&image};
        for (std::vector<Image>& side : plan.neighbours) {
            std::ranges::transform(side, std::back_inserter(frames), [](Image& frame) { return &frame; });
        }
        plan.hotPixels = mendHotPixels(frames, plan.noise.model, progress);
    }
    if (options.mask.any()) {
        image = inpaint(image, options.mask, {options.method, options.dictionary, options.seed}, progress);
    }
    plan.noise.subject = NoiseSubject(image, plan.noise.subject.mosaic(), progress.silent());
    plan.repaired = std::move(image);
}

} // namespace

void validate(const DenoiseOptions& options) {
    requireValidSigma(options.sigma.value_or(0));
    requireInRange("strength", options.strength, 0, 10);
    requireInRange("colour strength", options.colourStrength, 0, 10);
    requireInRange("the grain to keep", options.keepGrain, 0, 1);
    std::ignore = settingsOf(options.method);
    const std::array told{options.sigma.has_value(), options.noiseProfile.has_value(), options.noiseRegion.has_value(),
                          options.camera.has_value()};
    if (std::ranges::count(told, true) > 1) {
        throw InvalidOption("sigma, a noise profile, a noise region and the camera's constants exclude each other");
    }
    if (options.noiseProfile) {
        validate(*options.noiseProfile);
    }
    if (options.camera) {
        requireInRange("gain", options.camera->gain, 0, largestSigma);
        requireInRange("offset", options.camera->offset, -largestSigma, largestSigma);
        requireInRange("read noise", options.camera->readNoise, 0, largestSigma);
    }
    if (options.dictionary) {
        requireShape(*options.dictionary);
    }
}

DenoisePlan planDenoising(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    validate(options);
    return completePlan(image, {noiseAroundMask(image, options, progress.part(0, measuringShare))}, options,
                        progress.part(measuringShare, 1));
}

ImageNoise noiseAroundMask(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    requireSuitable(options.mask, image);
    return options.mask.any() ? noiseOf(withGaps(image, options.mask), options, progress)
                              : noiseOf(image, options, progress);
}

DenoisePlan completePlan(const Image& original, DenoisePlan plan, const DenoiseOptions& options,
                         const Progress& progress) {
    constexpr double fillingShare = 0.8; // Of the time, for the progress.
    const double repairing = options.mask.any() ? fillingShare : 0;
    if (options.mask.any() || options.hotPixels) {
        repair(original, plan, options, progress.part(0, repairing));
    }
    const Image& image = plan.repaired ? *plan.repaired : original;
    const Training& training = settingsOf(options.method).training;
    plan.dictionary = options.dictionary ? brightnessAtoms(*options.dictionary) : denoisingDct(training);
    const int patchSize = plan.dictionary.patchSize();
    const Image& channels = plan.noise.subject.channelsOf(image);
    if (std::min(channels.width(), channels.height()) < patchSize) {
        plan.notice = fmt::format("the image is smaller than one {0}×{0} patch and was left as it is", patchSize);
    } else if (plan.noise.sigma == 0 && !options.sigma) {
        plan.notice = "no noise could be measured, so the image was left as it is; set sigma to denoise it anyway";
    } else if (!options.dictionary && plan.noise.sigma > 0 && options.strength > 0) {
        LearningOptions learning = denoisingLearningOptions(training);
        learning.seed = options.seed;
        try {
            plan.dictionary =
                learnFromNoisy({&image, 1}, {&plan.noise, 1}, learning, {}, progress.part(repairing, 1)).dictionary;
        } catch (const NoTexture&) {
            return plan; // The DCT serves a flat picture as well as any dictionary.
        }
    }
    progress.throwIfStopped();
    return plan;
}

double planningShare(const Image& image) {
    constexpr double samplesInThatTime = 2e5;
    return samplesInThatTime / (samplesInThatTime + static_cast<double>(image.samples().size()));
}

DenoiseResult denoise(const Image& image, const DenoiseOptions& options, const Progress& progress) {
    const double planning = planningShare(image);
    return denoiseAsPlanned(image, planDenoising(image, options, progress.part(0, planning)), options,
                            progress.part(planning, 1));
}

DenoiseResult denoiseAsPlanned(const Image& image, const DenoisePlan& plan, const DenoiseOptions& options,
                               const Progress& progress) {
    Image denoised = denoiseRegion(image, image.bounds(), plan, options, progress);
    progress.report(1);
    return {std::move(denoised), plan.dictionary,  plan.noise.sigma, describe(plan.noise.model),
            plan.notice,         plan.noise.model, plan.hotPixels};
}

} // namespace patchlab
