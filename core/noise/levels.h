#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Where one channel's values lie. Pixels without data are left out.
struct Levels {
    double lowest = 0;
    double highest = 0;
    double usualLow = 0; ///< A hundredth of the visible pixels lie below this, and as many above `usualHigh`.
    double usualHigh = 0;
    double median = 0; ///< Taking it away leaves float's digits for the detail.
    double step = 0;   ///< The smallest gap between two values: a grey level, or a photon.
    double mean = 0;

    /// A measure of the contrast that a few extreme pixels do not sway. Zero only for a constant channel.
    [[nodiscard]] double spread() const { return usualHigh > usualLow ? usualHigh - usualLow : highest - lowest; }
};

/// One for each channel but alpha.
[[nodiscard]] std::vector<Levels> levelsOf(const Image& image, const Progress& progress = {});

} // namespace patchlab
