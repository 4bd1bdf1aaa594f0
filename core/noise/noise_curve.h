#pragma once

#include <algorithm>
#include <cmath>

namespace patchlab {

/// How one channel's noise grows with brightness: in units u = (y − level)/sigma, its variance is 1 + slope·u.
///
/// `stabilise` is the generalised Anscombe transform, shifted so that it stays regular as the slope goes to zero.
/// It makes the variance 1 at every brightness.
struct NoiseCurve {
    double level = 0;
    double sigma = 0; ///< At `level`. Zero means that the channel has no noise.
    double slope = 0;
    /// The deviation, relative to `sigma`, below which the curve turns flat. A camera's offset can put the line's zero
    /// above the darkest pixels.
    double floor = 1;

    [[nodiscard]] double stabilise(double value) const {
        const double u = (value - level) / sigma;
        if (slope == 0) {
            return u;
        }
        const double bent = std::max(u, (floor * floor - 1) / slope);
        return 2 * bent / (std::sqrt(1 + slope * bent) + 1) + (u - bent) / floor;
    }

    /// The algebraic inverse of `stabilise`.
    [[nodiscard]] double restore(double stable) const {
        const double bent = bentPart(stable);
        return level + sigma * (bent + slope * bent * bent / 4 + (stable - bent) * floor);
    }

    /// The noise's deviation at a stabilised value, which is the derivative of `restore`.
    [[nodiscard]] double sigmaAt(double stable) const { return sigma * (1 + slope * bentPart(stable) / 2); }

    bool operator==(const NoiseCurve&) const = default;

private:
    [[nodiscard]] double bentPart(double stable) const {
        return slope == 0 ? stable : std::max(stable, 2 * (floor - 1) / slope);
    }
};

} // namespace patchlab
