#pragma once

#include "core/kernels/grid.h"
#include "core/noise/noise_model.h"

namespace patchlab {

/// Noise is measured and removed at full, half and quarter size.
inline constexpr int scaleCount = 3;

/// Means of 2×2 pixels. White noise stays white, at half the deviation.
[[nodiscard]] Grid halved(const Grid& plane);

/// The noise's power at a frequency in cycles per pixel, after the plane has been halved `scale` times.
[[nodiscard]] double powerAt(const NoiseSpectrum& spectrum, int scale, double across, double down);

/// The variance of one pixel: the mean of the power over all frequencies.
[[nodiscard]] double pixelVariance(const NoiseSpectrum& spectrum);

/// Whether the spectrum is further from flat than the error of measuring it.
[[nodiscard]] bool isCorrelated(const NoiseSpectrum& spectrum);

} // namespace patchlab
