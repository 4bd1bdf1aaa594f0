#pragma once

#include "core/denoise/denoise.h"

namespace patchlab {

struct InpaintOptions {
    /// `Sparse` fills by masked OMP. Any other method refines that with the group filter.
    Method method = Method::Balanced;
    /// Learned from the known pixels by ITKrMM (Naumova and Schnass 2018) if not given.
    std::optional<Dictionary> dictionary;
    std::uint64_t seed = 0;
};

/// Fills the pixels that the mask marks. All others stay exactly as they are.
/// @throws Error if the mask has another size, or covers everything.
[[nodiscard]] Image inpaint(const Image& image, const Mask& mask, const InpaintOptions& options = {},
                            const Progress& progress = {});

} // namespace patchlab
