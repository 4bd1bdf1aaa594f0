#include "core/denoise/scales.h"

#include "core/image/planes.h"
#include "core/noise/stabilise.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Only the lower of the half-size copy's frequencies are taken: its highest hold the denoiser's ringing. Correlated
/// noise has most to gain, and gets more of them.
void takeLowFrequencies(const Grid& half, bool correlated, Grid& full) {
    cv::Mat1f correction = asMat(half) - asMat(halved(full));
    cv::GaussianBlur(correction, correction, {7, 7}, correlated ? 0.65 : 1.15);
    cv::resize(correction, correction, {}, 2, 2, cv::INTER_CUBIC);
    asMat(full) += correction(cv::Rect(0, 0, full.columns(), full.rows()));
}

} // namespace

float assumedSigma(const NoiseSpectrum& spectrum, int scale) {
    return spectrum.coarse.at(scale) / static_cast<float>(1 << scale);
}

int scalesFor(std::span<const NoiseSpectrum> spectra, Method method) {
    if (std::ranges::any_of(spectra, &NoiseSpectrum::correlated)) {
        return scaleCount;
    }
    return method == Method::Sparse ? 1 : 2;
}

std::vector<Grid> removeNoise(std::vector<Grid> planes, cv::Point origin, std::span<const NoiseSpectrum> spectra,
                              float strength, const MethodSetup& setup, const Progress& progress) {
    constexpr float negligibleSigma = 1e-3F;
    const int scales = scalesFor(spectra, setup.method);
    std::vector<std::vector<Grid>> denoised;
    for (int scale = 0; scale < scales && std::min(planes[0].rows(), planes[0].columns()) >= setup.patchSize; ++scale) {
        NoisyPlanes noisy{std::move(planes), {}, origin / (1 << scale)};
        planes = {};
        for (std::size_t i = 0; i < spectra.size(); ++i) {
            noisy.sigmas.push_back(std::max(negligibleSigma, strength * assumedSigma(spectra[i], scale)));
            planes.push_back(scale + 1 < scales ? halved(noisy.planes[i]) : Grid());
        }
        const auto pixelsBefore = [&](int end) { return (1 - std::pow(0.25, end)) / (1 - std::pow(0.25, scales)); };
        denoised.push_back(removeWhiteNoise(noisy, setup, progress.part(pixelsBefore(scale), pixelsBefore(scale + 1))));
    }
    for (std::size_t scale = denoised.size() - 1; scale > 0; --scale) {
        for (std::size_t i = 0; i < spectra.size(); ++i) {
            takeLowFrequencies(denoised[scale][i], spectra[i].correlated(), denoised[scale - 1][i]);
        }
    }
    return std::move(denoised.front());
}

} // namespace patchlab
