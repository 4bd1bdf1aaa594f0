#pragma once

#include "core/noise/subject.h"

namespace patchlab {

/// Weighs the evidence, and fills in `model`, which is blank. `plainArea` is a region of the subject's channels.
[[nodiscard]] NoiseModel fitNoise(const Image& image, const NoiseSubject& subject, NoiseModel model, Channels channels,
                                  const std::optional<Region>& plainArea, const Progress& progress);

} // namespace patchlab
