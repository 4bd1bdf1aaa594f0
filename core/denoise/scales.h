#pragma once

#include "core/denoise/methods.h"
#include "core/noise/model/spectrum.h"

namespace patchlab {

/// One stabilised plane's noise, and how much of it is to go.
struct PlaneNoise {
    Spectrum spectrum;
    float strength = 1;
};

/// Removes noise of any spectrum from stabilised planes. Blotches larger than a patch escape the filters, so smaller
/// copies are denoised too and supply the low frequencies (after Facciolo, Pierazzo and Morel 2017).
/// `shares`, unless it is empty, scales the noise at each pixel.
[[nodiscard]] std::vector<Grid> removeNoise(std::vector<Grid> planes, cv::Point origin,
                                            std::span<const PlaneNoise> noise, const MethodSetup& setup,
                                            const Progress& progress, Grid shares = {});

/// How many scales such noise needs.
[[nodiscard]] int scalesFor(std::span<const PlaneNoise> noise, const MethodSettings& method);

} // namespace patchlab
