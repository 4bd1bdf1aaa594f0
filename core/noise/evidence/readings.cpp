#include "core/noise/evidence/readings.h"

#include "core/noise/evidence/curve_meter.h"
#include "core/noise/evidence/spectrum_meter.h"
#include "core/noise/evidence/white_curve.h"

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

bool isSkewed(const Survey& survey, const Pieces& plane) {
    constexpr double widest = 12; // Deviations. A block that spans more holds an edge or a hot pixel.
    constexpr double plainSkew = 0.15;
    cv::Vec3d moments;
    for (const auto [corner, stride] : survey.patchesOf(plane)) {
        const cv::Mat1f block(blockSide, blockSide, const_cast<float*>(corner), stride * sizeof(float));
        const auto [lowest, highest] = std::minmax_element(block.begin(), block.end());
        for (int y = 1; y + 1 < blockSide && *highest - *lowest < widest; ++y) {
            for (int x = 1; x + 1 < blockSide; ++x) {
                const double rise =
                    block(y, x) - (block(y, x - 1) + block(y, x + 1) + block(y - 1, x) + block(y + 1, x)) / 4;
                moments += cv::Vec3d(1, rise * rise, rise * rise * rise);
            }
        }
    }
    return std::abs(moments[2] / moments[0]) > plainSkew * std::pow(moments[1] / moments[0], 1.5);
}

GroupNoise readMeters(Survey& survey, const Progress& progress) {
    const Calibration& calibration = calibrationFor(survey.group().count);
    std::vector<ChannelNoise> channels = CurveMeter(survey).read(calibration.curve);
    progress.throwIfStopped();
    survey.avoidCutBlack(channels);
    const SpectrumMeter meter(survey, channels);
    const SpectrumMeter::Reading reading = meter.read(calibration.spectrum);
    for (std::size_t i = 0; i < channels.size(); ++i) {
        constexpr double scatter = 1.15; // Of the regression's rings on white noise.
        constexpr double mildSlope = 1.55;
        const double slope = std::ranges::max(reading.spectra[i]) / std::ranges::min(reading.spectra[i]);
        const bool flat = slope < scatter;
        // In doubt, the slope is the scene's. Noise that follows the brightness has shown itself already.
        const bool doubtful = slope > 1 && slope < mildSlope && channels.size() == 1 && channels[i].curve.size() == 1 &&
                              meter.whiteSigma() > 0 &&
                              !isSkewed(survey, stablePlanes(survey, survey.image(), channels).front());
        NoiseSpectrum& spectrum = channels[i].spectrum = reading.spectra[i];
        if (flat || doubtful) {
            spectrum.fill(doubtful ? std::min(meter.whiteSigma(), std::ranges::min(spectrum) * scatter)
                                   : std::sqrt(pixelVariance(spectrum)));
        }
    }
    normalise(channels);
    if (std::ranges::none_of(channels, isCorrelated, &ChannelNoise::spectrum)) {
        refineWhiteCurves(survey, channels);
    }
    return {std::move(channels), reading.unrelated};
}

} // namespace patchlab
