#pragma once

#include "core/noise/evidence/perceptron.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// Where each frequency of a spectrum is measured: the lowest ring of the smaller copies, then all at full size.
struct SpectrumRing {
    int scale = 0;
    int ring = 0;
};
inline constexpr std::array<SpectrumRing, noiseFrequencies.size()> spectrumRings{
    {{2, 0}, {1, 0}, {0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}};

/// The surveyed regions of `source`, in the units of `noise`.
[[nodiscard]] std::vector<Pieces> stablePlanes(const Survey& survey, const Image& source,
                                               std::span<const ChannelNoise> noise);

/// Finds the spectrum of each stabilised plane. Correlated noise and fine texture look alike, so a regression that was
/// fitted on simulations draws the line.
class SpectrumMeter {
public:
    /// After the logarithm of each plane's deviation at each frequency, the regression gives these log-odds.
    enum Verdict { White, Unrelated, VerdictCount };

    struct Reading {
        std::vector<NoiseSpectrum> spectra; ///< In the units of the stabilised planes.
        bool unrelated = false;             ///< The channels show different scenes.
    };

    /// The survey is not empty.
    SpectrumMeter(const Survey& survey, std::span<const ChannelNoise> curves);

    [[nodiscard]] const Features& features() const { return features_; }

    [[nodiscard]] Reading read(const Regression& regression) const;

private:
    std::size_t planes_;
    Features features_{1};
};

} // namespace patchlab
