#pragma once

#include "core/denoise/development.h"

namespace patchlab {

/// What the colour filters add to a grey picture of the scene: each pixel is gain × (grey + tint). The gain is its
/// colour's contrast over green's, and the tint the smooth difference from green that is left. Holes in the grey
/// picture are filled from all their neighbours, not only from those of their own colour.
class MosaicTint {
public:
    /// `side` is that of the filters' cell. Gaps take no part.
    MosaicTint(const Image& mosaic, int side);

    /// It has NaN in the gaps.
    [[nodiscard]] Image& grey() { return grey_; }
    /// Writes the masked pixels of `grey()` into the mosaic, each within the range that its colour has elsewhere.
    void restore(const Mask& mask, Image& mosaic) const;

private:
    struct Colour {
        double gain = 1;
        double lowest = 0;
        double highest = 0;
    };

    ColourFilters filters_;
    std::vector<Colour> colours_;
    cv::Mat1f tint_;
    Image grey_;
};

} // namespace patchlab
