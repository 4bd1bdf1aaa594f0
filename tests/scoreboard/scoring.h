#pragma once

#include "tests/scoreboard/trials.h"

namespace patchlab::scoreboard {

/// What became of one specimen with no settings. A figure that does not apply is NaN.
struct Figures {
    double error = 0;      ///< Over the input's. That counts as at least the error of rounding to 8 bits.
    double lostToTold = 0; ///< In dB, against the same method with the true noise.
    double lostToBlur = 0; ///< In dB, against the best Gaussian blur.
    double dots = 0;       ///< Sharp ones in a megapixel, bright or dark, that the truth lacks.
    double flux = 0;       ///< Of the spots that the raw data show at five deviations.
    double shift = 0;      ///< Of the mean, in deviations of the noise.
};

[[nodiscard]] std::vector<DenoiseResult> denoised(const Specimen& specimen, const DenoiseOptions& options);

[[nodiscard]] Figures score(const Specimen& specimen);

} // namespace patchlab::scoreboard
