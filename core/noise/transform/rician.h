#pragma once

#include "core/noise/noise_model.h"

// A magnitude image is the root of a sum of squares over its coils, each with noise σ·(n₁ + i·n₂). Its noise is weaker
// in the dark, and its mean lies above the magnitude x.

namespace patchlab {

struct Magnitude {
    double sigma = 0;
    double coils = 1; ///< Coils that share noise count as fewer, so this need not be whole.
};

/// From the air around the object, if there is any. `sigma` is the deviation in the bright parts, and stands if `told`.
[[nodiscard]] Magnitude magnitudeNoiseOf(const Image& image, int channel, double sigma, bool told);

/// The mean and the deviation at each x (the non-central χ distribution).
class MagnitudeMoments {
public:
    explicit MagnitudeMoments(double coils);

    /// The deviation at each mean, for samples that lack `offset`.
    [[nodiscard]] std::vector<NoisePoint> curve(double sigma, double offset) const;
    /// The x that has this mean.
    [[nodiscard]] double magnitudeBehind(double mean, double sigma) const;

private:
    double coils_;
    std::vector<NoisePoint> moments_; ///< For σ = 1, in even steps of x.
};

} // namespace patchlab
