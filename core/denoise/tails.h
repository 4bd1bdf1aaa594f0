#pragma once

#include "core/denoise/scales.h"
#include "core/noise/transform/stabiliser.h"

namespace patchlab {

/// Whether the noise of a plane has far more large pulses than a Gaussian.
struct Tails {
    bool dark = false;
    bool bright = false;

    [[nodiscard]] bool any() const { return dark || bright; }
    /// How much further chance reaches. Even when they are cut, pulses crowd together more often than Gaussian noise.
    [[nodiscard]] float margin() const { return any() ? 1.3F : 1; }
};

inline constexpr int tailsReach = 16;

/// Judged where the windows hold little but noise, by the outermost two-hundredth of the pixels on each side.
[[nodiscard]] Tails tailsOf(std::span<const StableRegion> windows, int plane, const Spectrum& spectrum);

struct CutPulse {
    cv::Point at;
    float cut = 0;
    float left = 0; ///< Above the ground, once the cut is spread.
};

/// A patch filter keeps each large pulse as a dot. This cuts them down to what Gaussian noise could be, and spreads
/// what was cut around them. `field`, unless it is empty, scales the noise at each pixel.
std::vector<CutPulse> cutTails(Grid& plane, Tails tails, const PlaneNoise& noise, const Grid& field);

/// Where the filter has kept even what was left of a pulse, it was the picture's, and gets the rest back.
void returnBelieved(std::span<const CutPulse> pulses, Grid& clean);

} // namespace patchlab
