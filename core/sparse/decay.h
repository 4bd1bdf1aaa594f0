#pragma once

#include "core/image/image.h"
#include "core/sparse/dictionary.h"
#include "core/support/progress.h"

#include <cstdint>
#include <vector>

namespace patchlab {

struct DecayOptions {
    /// OMP steps, at most the number of atoms and of pixels in a patch; more means all.
    /// Learned bases are nearly singular, so the coefficients of a full expansion are huge and say little.
    int depth = 16;
    std::int64_t patches = 1'000'000; ///< An image with more is measured on a fixed sample of this many.
};

/// Each list has one entry per step. Flat patches are left out of the means.
struct Decay {
    std::vector<double> coefficients; ///< Mean of each patch's |x|, sorted in descending order, over ‖y‖.
    std::vector<double> residuals;    ///< Mean ‖y − Ψx‖/‖y‖ after each step.
    std::vector<double> errors;       ///< ‖Y − ΨX‖/‖Y‖ over all patches after each step.

    /// Whether coefficients far exceed their patches, as they do when nearly dependent atoms cancel each other.
    [[nodiscard]] bool coefficientsInflated() const { return !coefficients.empty() && coefficients.front() > 2; }

    bool operator==(const Decay&) const = default;
};

/// Codes the mean-free patches of the image's brightness, or its colours if the atoms have those, by OMP,
/// as in the paper's Figures 1 and 2.
/// @throws Error if the image is constant or smaller than a patch.
[[nodiscard]] Decay measureDecay(const Image& image, const Dictionary& dictionary, const DecayOptions& options = {},
                                 const Progress& progress = {});

} // namespace patchlab
