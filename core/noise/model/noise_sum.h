#pragma once

#include "core/noise/noise_model.h"

namespace patchlab {

/// The deviations of errors that are white and the same at every level: in the brightness, and in the colour planes.
struct EvenErrors {
    double brightness = 0;
    double colour = 0;
};

/// A sensor's noise and such errors together, in an image that the model suits. The stronger gives the curve.
[[nodiscard]] NoiseModel sumOf(NoiseModel sensor, const EvenErrors& errors, const Image& image);

} // namespace patchlab
