#include "core/workflow/transfer.h"

namespace patchlab {

void measureTransfer(std::span<const Image> pictures, Recipe recipe,
                     const std::function<void(const std::vector<double>&)>& row, const Progress& progress) {
    constexpr std::int64_t enoughPatches = 50'000; // The table takes seconds, and two digits hold.
    LearningOptions& options = recipe.learning;
    recipe.spaceTime = options.colour = options.adaptive = false;
    options.patches = std::min(options.patches, enoughPatches);
    std::vector<Image> copies;
    pictures = filteredFor(recipe, pictures, copies, progress);
    recipe.whiten = false;
    for (std::size_t learned = 0; learned <= pictures.size(); ++learned) {
        const Progress part = progress.step(learned, pictures.size() + 1);
        const Dictionary atoms = learned < pictures.size()
                                     ? learn(pictures.subspan(learned, 1), recipe, {}, part).dictionary
                                     : dctBasis(options.patchSize);
        std::vector<double> errors;
        for (const Image& picture : pictures) {
            errors.push_back(
                measureDecay(picture, atoms, {options.sparsity, enoughPatches}, part.silent()).errors.back());
        }
        row(errors);
    }
}

} // namespace patchlab
