#include "core/denoise/training.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/learning/itkrm.h"

namespace patchlab {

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
        const double sigma = noise[i].sigma * (hasColour(images[i]) ? 0.67 : 1); // Luma averages three channels.
        for (Grid& plane : brightnessPlanes(images[i], images[i].bounds())) {
            asMat(plane) /= sigma > 0 ? sigma : 1;
            planes.push_back(std::move(plane));
        }
    }
    const Dictionary start = startingDictionary(options);
    PatchSource patches(std::move(planes), start.patchSize(), options.patches, options.seed);
    patches.keepAbove(static_cast<float>(start.dimension()) * 1.15F * 1.15F);
    return runItkrm(patches, start, options, observer, progress);
}

} // namespace patchlab
