#pragma once

#include "core/noise/model/spectrum.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// The shape of a matched filter: a Gaussian spot, or a row of them for something drawn out.
struct Probe {
    static constexpr std::array rowWeights{0.08F, 0.14F, 0.18F, 0.2F, 0.18F, 0.14F, 0.08F};
    static constexpr int rowReach = rowWeights.size() / 2;

    double width = 0; ///< The Gaussian's deviation in pixels. Zero for one pixel.
    cv::Point step;   ///< From one spot of a row to the next.

    [[nodiscard]] bool round() const { return step == cv::Point(); }
    /// The shape on a square of this radius, with a sum of about 1.
    [[nodiscard]] cv::Mat1f drawn(int radius) const;
};

/// What a probe reads in pure noise.
struct ProbeNoise {
    double variance = 0;
    double area = 0; ///< So many pixels hold one independent reading.
};

[[nodiscard]] std::vector<ProbeNoise> noiseOfProbes(std::span<const Probe> probes, const Spectrum& spectrum);

} // namespace patchlab
