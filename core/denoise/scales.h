#pragma once

#include "core/denoise/methods.h"
#include "core/noise/noise_model.h"

namespace patchlab {

/// Removes noise of any spectrum from stabilised planes. Blotches larger than a patch escape the filters, so smaller
/// copies are denoised too and supply the low frequencies (after Facciolo, Pierazzo and Morel 2017).
[[nodiscard]] std::vector<Grid> removeNoise(std::vector<Grid> planes, cv::Point origin,
                                            std::span<const NoiseSpectrum> spectra, float strength,
                                            const MethodSetup& setup, const Progress& progress);

/// The deviation of the white noise that the filters assume at a scale, in that scale's pixels.
[[nodiscard]] float assumedSigma(const NoiseSpectrum& spectrum, int scale);

/// How many scales noise of these spectra needs.
[[nodiscard]] int scalesFor(std::span<const NoiseSpectrum> spectra, Method method);

} // namespace patchlab
