#include "core/noise/meter/readings.h"

#include "core/noise/meter/curve_meter.h"
#include "core/noise/meter/spectrum_meter.h"
#include "core/noise/meter/white_curve.h"

namespace patchlab {

void normalise(std::span<ChannelNoise> channels) {
    double variance = 0;
    for (const ChannelNoise& channel : channels) {
        variance += pixelVariance(channel.spectrum) / static_cast<double>(channels.size());
    }
    // Digits beyond what was measured would make one picture's model differ between sample types.
    constexpr double steps = 1e3;
    for (ChannelNoise& channel : channels) {
        for (double& amplitude : channel.spectrum) {
            amplitude = std::max(1.0, std::round(amplitude / std::sqrt(variance) * steps)) / steps;
        }
        for (NoisePoint& point : channel.curve) {
            point.sigma *= std::sqrt(variance);
        }
    }
}

GroupNoise readMeters(Survey& survey, const Progress& progress) {
    const Calibration& calibration = calibrationFor(survey.group().count);
    std::vector<ChannelNoise> channels = CurveMeter(survey).read(calibration.curve);
    progress.throwIfStopped();
    survey.avoidCutBlack(channels);
    const SpectrumMeter::Reading reading = SpectrumMeter(survey, channels).read(calibration.spectrum);
    for (std::size_t i = 0; i < channels.size(); ++i) {
        constexpr double scatter = 1.15; // Of the regression's rings on white noise.
        NoiseSpectrum& spectrum = channels[i].spectrum = reading.spectra[i];
        if (std::ranges::max(spectrum) < scatter * std::ranges::min(spectrum)) {
            spectrum.fill(std::sqrt(pixelVariance(spectrum)));
        }
    }
    normalise(channels);
    if (std::ranges::none_of(channels, isCorrelated, &ChannelNoise::spectrum)) {
        refineWhiteCurves(survey, channels);
    }
    return {std::move(channels), reading.unrelated};
}

} // namespace patchlab
