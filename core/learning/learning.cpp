#include "core/learning/learning.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/learning/itkrm.h"
#include "core/sparse/block_coder.h"
#include "core/support/validation.h"

#include <algorithm>
#include <iterator>

namespace patchlab {

void validate(const LearningOptions& options) {
    const auto* given = std::get_if<Dictionary>(&options.start);
    const int patchSize = given ? requirePatchSize(*given) : options.patchSize;
    const int atoms = given ? given->atomCount() : options.atoms;
    requireInRange("patch size", patchSize, minPatchSize, maxPatchSize);
    requireInRange("atoms", atoms, 2, maxAtoms);
    requireInRange("sparsity", options.sparsity, 1, std::min(atoms, patchSize * patchSize) - 1,
                   fmt::format("for {0} atoms of {1}×{1} pixels", atoms, patchSize));
    requireInRange("iterations", options.iterations, 0, 1'000'000);
    if (options.patches < 1) {
        throw InvalidOption(fmt::format("patches must be at least 1, not {}", options.patches));
    }
    if (given && std::ranges::max(given->atom(0)) - std::ranges::min(given->atom(0)) > 1e-5F) {
        throw InvalidOption("the first atom of the starting dictionary must be constant");
    }
}

Iterate learnDictionary(std::span<const Image> images, const LearningOptions& options,
                        const IterationObserver& observer, const Progress& progress) {
    validate(options);
    std::vector<Grid> planes;
    for (const Image& image : images) {
        std::ranges::move(brightnessPlanes(image, image.bounds()), std::back_inserter(planes));
    }
    const Dictionary start = startingDictionary(options);
    PatchSource patches(std::move(planes), start.patchSize(), options.patches, options.seed);
    if (options.replace || options.adaptive) {
        patches.shuffle();
    }
    return runItkrm(patches, start, options, observer, progress);
}

} // namespace patchlab
