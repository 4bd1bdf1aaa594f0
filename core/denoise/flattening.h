#pragma once

#include "core/kernels/filters.h"
#include "core/noise/model/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// Makes correlated noise about white, by multiplying each frequency by 1/√(P + ε·max P). Without that, fine detail
/// that was never noisy would be judged against the noise of the strongest frequencies.
class Flattening {
public:
    /// For a plane that has been halved `scale` times.
    Flattening(const Spectrum& spectrum, int scale);

    /// The deviation of the white noise that the filters should assume in a flattened plane.
    [[nodiscard]] float sigma() const { return sigma_; }
    /// Whether the noise is white already, so that the planes are left as they are.
    [[nodiscard]] bool idle() const { return forward_.down.rows() == 0; }

    [[nodiscard]] Grid flattened(const Grid& plane, const Progress& progress = {}) const;
    [[nodiscard]] Grid unflattened(const Grid& plane, const Progress& progress = {}) const;

private:
    float sigma_ = 0;
    EvenFilter forward_;
    EvenFilter backward_;
};

} // namespace patchlab
