#include "core/denoise/training.h"

#include "core/denoise/flattening.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/learning/learners.h"
#include "core/noise/transform/stabiliser.h"
#include "core/support/parallel.h"

#include <numbers>

namespace patchlab {

namespace {

/// ITKrM amplifies a difference in the last bit into another dictionary, so one picture at two sample scales must give
/// it the same numbers. Steps of about σ/16 add 0.03% to the noise's variance; the irrational size avoids ties.
void divideBySigmaAndRound(Grid& plane, float sigma) {
    constexpr float stepsPerSigma = 10 * std::numbers::phi_v<float>;
    for (int y = 0; y < plane.rows(); ++y) {
        for (float& value : std::span(plane.row(y), plane.columns())) {
            value = std::rint(value * (stepsPerSigma / sigma)) / stepsPerSigma;
        }
    }
}

/// Appends samples of each brightness plane, in units of its noise. Many channels share the samples out among them.
void appendStabilised(const Image& image, const ImageNoise& noise, std::vector<Grid>& planes) {
    const std::vector<Region> regions = sampleRegions(image);
    const std::vector<ChannelGroup> groups = noise.groups();
    const std::size_t skip = std::min(regions.size(), groups.size());
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const Stabiliser stabiliser = noise.stabiliser(groups[index]);
        const Flattening flattening(Spectrum(noise.model.channels[groups[index].first]), 0);
        const std::size_t first = index % skip;
        parallelReduce(static_cast<int>(divideRoundingUp(regions.size() - first, skip)), {}, [&](int step) -> Merge {
            Grid plane = flattening.flattened(stabiliser.stabilise(image, regions[first + step * skip]).planes.front());
            divideBySigmaAndRound(plane, flattening.sigma());
            return [&planes, plane = std::move(plane)]() mutable { planes.push_back(std::move(plane)); };
        });
    }
}

} // namespace

LearningOptions denoisingLearningOptions(const Training& training) {
    return {.atoms = training.atoms,
            .sparsity = 2,
            .iterations = training.iterations,
            .patches = training.patches,
            .start = Start::Dct};
}

Dictionary denoisingDct(const Training& training) {
    return startingDictionary(denoisingLearningOptions(training));
}

PatchSource noisyPatches(std::span<const Image> images, std::span<const ImageNoise> noise, int patchSize,
                         const LearningOptions& options, bool removed) {
    std::vector<Grid> planes;
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (noise[i].sigma == 0) {
            std::ranges::move(brightnessPlanes(images[i], images[i].bounds()), std::back_inserter(planes));
        }
        appendStabilised(noise[i].subject.channelsOf(images[i]), noise[i], planes);
    }
    PatchSource patches(std::move(planes), {patchSize}, signalsPerIteration(options), options.seed);
    constexpr float beyondNoise = 1.15F; // Elad and Aharon's C: few patches of noise alone have a larger deviation.
    const auto dimension = static_cast<float>(patches.dimension());
    patches.keepAbove(dimension * beyondNoise * beyondNoise - (removed ? dimension : 0));
    return patches;
}

Iterate learnFromNoisy(std::span<const Image> images, std::span<const ImageNoise> noise, const LearningOptions& options,
                       const IterationObserver& observer, const Progress& progress) {
    validate(options);
    const Dictionary start = startingDictionary(options);
    return runLearner(noisyPatches(images, noise, start.patchSize(), options), start, options, observer, progress);
}

} // namespace patchlab
