#pragma once

#include "core/kernels/grid.h"
#include "core/noise/noise_model.h"

#include <algorithm>
#include <functional>
#include <span>

namespace patchlab {

/// Noise is measured and removed at full, half and quarter size.
inline constexpr int scaleCount = 3;

/// The noise's strength at each frequency: by rings, or on a grid if it differs by direction.
struct Spectrum {
    static constexpr int gridSide = 8;
    static constexpr std::size_t gridSize = std::size_t{gridSide} * gridSide;

    Spectrum(const NoiseSpectrum& byRings = whiteSpectrum) : rings(byRings) {}
    explicit Spectrum(const ChannelNoise& noise) : rings(noise.spectrum), grid(noise.spectrum2d) {}

    [[nodiscard]] bool flat() const { return grid.empty() && std::ranges::min(rings) == std::ranges::max(rings); }

    NoiseSpectrum rings;
    std::vector<double> grid;
};

/// Means of 2×2 pixels. White noise stays white, at half the deviation.
[[nodiscard]] Grid halved(const Grid& plane);

/// The noise's power at a frequency in cycles per pixel, after the plane has been halved `scale` times.
[[nodiscard]] double powerAt(const Spectrum& spectrum, int scale, double across, double down);

/// The variance of one pixel: the mean of the power over all frequencies.
[[nodiscard]] double pixelVariance(const Spectrum& spectrum);
/// That mean with a weight on each frequency, which is given in cycles per pixel across and down.
[[nodiscard]] double weightedPower(const Spectrum& spectrum, const std::function<double(double, double)>& weight,
                                   int steps = 16);
/// The part of it below this many cycles per pixel, both across and down.
[[nodiscard]] double varianceBelow(const Spectrum& spectrum, double frequency);

/// The root of the mean power on each ring.
[[nodiscard]] NoiseSpectrum ringsOf(const Spectrum& spectrum);

/// Moves the spectra's common factor into the curves, which then give a pixel's deviation.
void normalise(std::span<ChannelNoise> channels);

/// Whether the spectrum is further from flat than the error of measuring it.
[[nodiscard]] bool isCorrelated(const Spectrum& spectrum);

} // namespace patchlab
