#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <string>

namespace patchlab {

struct NoiseModel {
    double sigma = 0; ///< In the image's own units.
};

/// @throws InvalidOption
void requireValidSigma(double sigma);

[[nodiscard]] NoiseModel estimateNoise(const Image& image, const Progress& progress = {});

/// The kind of noise in plain words.
[[nodiscard]] std::string describe(const NoiseModel& model);

} // namespace patchlab
