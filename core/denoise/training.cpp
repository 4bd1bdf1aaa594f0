#include "core/denoise/training.h"

#include "core/denoise/scales.h"
#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/learning/itkrm.h"
#include "core/noise/stabilise.h"

namespace patchlab {

namespace {

/// Appends samples of each brightness plane, in units of its noise. Many channels share the samples out among them.
void appendStabilised(const Image& image, const NoiseModel& noise, std::vector<Grid>& planes) {
    const std::vector<Region> regions = sampleRegions(image);
    const std::size_t skip = std::min(regions.size(), noise.parts.size());
    for (std::size_t index = 0; index < noise.parts.size(); ++index) {
        const ChannelNoise& part = noise.parts[index];
        for (std::size_t region = index % skip; region < regions.size() && part.noisy(); region += skip) {
            const Grid& plane = planes.emplace_back(std::move(stabilise(image, part, regions[region]).front()));
            asMat(plane) /= std::max(1e-3F, assumedSigma(part.spectra.front(), 0));
        }
    }
}

} // namespace

LearningOptions denoisingLearningOptions() {
    return {.atoms = 256, .sparsity = 2, .iterations = 25, .patches = 30'000, .start = Start::Dct};
}

Dictionary denoisingDct() {
    return startingDictionary(denoisingLearningOptions());
}

Iterate learnFromNoisy(std::span<const Image> images, std::span<const NoiseModel> noise, const LearningOptions& options,
                       const IterationObserver& observer, const Progress& progress) {
    validate(options);
    std::vector<Grid> planes;
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (noise[i].sigma == 0) {
            std::ranges::move(brightnessPlanes(images[i], images[i].bounds()), std::back_inserter(planes));
        }
        appendStabilised(images[i], noise[i], planes);
    }
    const Dictionary start = startingDictionary(options);
    PatchSource patches(std::move(planes), start.patchSize(), options.patches, options.seed);
    patches.keepAbove(static_cast<float>(start.dimension()) * 1.15F * 1.15F);
    return runItkrm(patches, start, options, observer, progress);
}

} // namespace patchlab
