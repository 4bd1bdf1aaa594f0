#pragma once

#include "core/noise/subject.h"

namespace patchlab {

/// A model without noise, laid out for the image.
/// @throws InvalidOption if colours are asked for and the image has too few channels.
[[nodiscard]] NoiseModel blankModel(const Image& image, const NoiseSubject& subject, Channels channels);

/// `estimateNoise`, for a caller that has the subject already, and perhaps the `next` frame of a series.
[[nodiscard]] NoiseModel measureNoise(const Image& image, const NoiseSubject& subject, const NoiseOptions& options,
                                      const Progress& progress, const Image* next);

} // namespace patchlab
