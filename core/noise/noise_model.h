#pragma once

#include "core/image/image.h"
#include "core/noise/noise_curve.h"
#include "core/support/progress.h"

#include <array>
#include <string>

namespace patchlab {

/// The image at full, half and quarter size.
inline constexpr int scaleCount = 3;

/// The noise of a stabilised plane, as the deviation of white noise that would have the same spectral density.
struct NoiseSpectrum {
    float fine = 1; ///< In the highest frequencies.
    float middle = 1;
    std::array<float, scaleCount> coarse{1, 1, 1}; ///< In the lowest frequencies of an 8×8 patch, at each scale.

    [[nodiscard]] bool correlated() const { return coarse[0] > 1.3F * fine; }
    /// The deviation of one pixel.
    [[nodiscard]] float overall() const;

    bool operator==(const NoiseSpectrum&) const = default;
};

/// Channels that are denoised together: one alone, or red, green and blue.
struct ChannelNoise {
    int firstChannel = 0;
    int copies = 1;                     ///< 3 for a grey picture that is stored as colour.
    std::vector<NoiseCurve> curves;     ///< One for each channel.
    std::vector<NoiseSpectrum> spectra; ///< One for each stabilised plane; brightness comes first.

    [[nodiscard]] int planes() const { return static_cast<int>(curves.size()); }
    [[nodiscard]] bool noisy() const { return curves.front().sigma > 0; }

    bool operator==(const ChannelNoise&) const = default;
};

/// One model for white, spatially correlated and brightness-dependent noise.
struct NoiseModel {
    std::vector<ChannelNoise> parts;
    double sigma = 0; ///< The overall deviation, in the image's own units.

    bool operator==(const NoiseModel&) const = default;
};

/// @throws InvalidOption
void requireValidSigma(double sigma);

/// White Gaussian noise of this deviation in each channel.
[[nodiscard]] NoiseModel whiteNoise(const Image& image, double sigma);

[[nodiscard]] NoiseModel estimateNoise(const Image& image, const Progress& progress = {});

/// White noise if `sigma` is given, and otherwise the estimate.
[[nodiscard]] NoiseModel noiseOf(const Image& image, std::optional<double> sigma, const Progress& progress = {});

/// The kind of noise in plain words.
[[nodiscard]] std::string describe(const NoiseModel& model);

} // namespace patchlab
