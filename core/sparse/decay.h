#pragma once

#include "core/image/image.h"
#include "core/sparse/signals.h"
#include "core/support/progress.h"

#include <cstdint>
#include <vector>

namespace patchlab {

enum class Coder {
    Omp,          ///< Each next atom is the one most like the residual.
    Thresholding, ///< The atoms most like the signal itself, fitted by least squares.
    Lasso,        ///< The ℓ₁-penalised fit, with the lowest penalty before it first takes more atoms.
};

struct DecayOptions {
    /// Steps, at most the number of atoms and of pixels in a patch; more means all.
    /// Learned bases are nearly singular, so the coefficients of a full expansion are huge and say little.
    int depth = 16;
    std::int64_t patches = 1'000'000; ///< An image with more is measured on a fixed sample of this many.
    Coder coder = Coder::Omp;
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

/// Codes the mean-free patches of the image's brightness, or its colours if the atoms have those, as in
/// the paper's Figures 1 and 2.
/// @throws Error if the image is constant or smaller than a patch.
[[nodiscard]] Decay measureDecay(const Image& image, const Dictionary& dictionary, const DecayOptions& options = {},
                                 const Progress& progress = {});

/// The same for any signals, as they are.
/// @throws Error if the atoms have another length, or all signals are zero.
[[nodiscard]] Decay measureDecay(const Signals& data, const Dictionary& dictionary, const DecayOptions& options = {},
                                 const Progress& progress = {});

/// The same in the orthonormal DCT, by a fast transform.
[[nodiscard]] Decay measureCosineDecay(const Signals& data, const DecayOptions& options = {},
                                       const Progress& progress = {});

} // namespace patchlab
