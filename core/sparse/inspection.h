#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

namespace patchlab {

/// A mean-free patch fitted with some atoms.
struct PatchFit {
    std::vector<int> atoms;
    std::vector<double> coefficients; ///< Over the patch's norm.
    std::vector<float> approximation;
    std::vector<float> residual;
    double error = 0; ///< ‖r‖/‖y‖.
};

/// How one patch is coded. Entry n of each list of fits has n atoms, or all that help.
struct PatchStory {
    Region region;
    double mean = 0;
    std::vector<float> patch;
    float extent = 0; ///< The largest magnitude in the patch.
    std::vector<PatchFit> pursuit;
    std::vector<PatchFit> thresholding;
    std::vector<PatchFit> lasso;
};

/// Codes the patch of the brightness that is centred on a pixel, as nearly as the image's edges allow.
/// @throws InvalidOption if the image is smaller than a patch.
[[nodiscard]] PatchStory explainPatch(const Image& image, const Dictionary& dictionary, int x, int y, int steps);

/// The same for the stretch of a row, with its mean.
[[nodiscard]] PatchStory explainSignal(const Image& rows, const Dictionary& dictionary, int x, int y, int steps);

/// Of some patches spread over the image, the one with the most contrast.
[[nodiscard]] Region busiestPatch(const Image& image);

struct AtomPortrait {
    std::vector<float> spectrum; ///< Square, with frequency zero in the middle and 1 as the largest magnitude.
    int nearest = 0;             ///< The most similar other atom.
    double overlap = 0;          ///< |⟨ψ, nearest⟩|.
};

[[nodiscard]] AtomPortrait portrayAtom(const Dictionary& dictionary, int atom);

/// Where OMP uses one atom, on a grid of patches that is coarser for larger images.
struct AtomUse {
    std::int64_t uses = 0;
    std::int64_t patches = 0;
    int step = 1; ///< Pixels between the grid's patches.
    Image map;    ///< One pixel per patch: its coefficient's size, from 0 for unused to 1 for large.
};

[[nodiscard]] AtomUse findAtomUse(const Image& image, const Dictionary& dictionary, int atom, int sparsity,
                                  const Progress& progress = {});

/// For each atom, its share of the squared coefficients that OMP gives a sample of the image's patches.
[[nodiscard]] std::vector<double> atomShares(const Image& image, const Dictionary& dictionary, int sparsity,
                                             const Progress& progress = {});

/// The image cut into patches side by side, each replaced by its mean and its best `atoms` atoms.
/// Of a volume, only the middle frame is returned.
[[nodiscard]] Image rebuildImage(const Image& image, const Dictionary& dictionary, int atoms,
                                 const Progress& progress = {});

} // namespace patchlab
