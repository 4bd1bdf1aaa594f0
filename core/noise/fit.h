#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/subject.h"

namespace patchlab {

/// Weighs the evidence, and fills in `model`, which is blank. `plainArea` is a region of the subject's channels.
[[nodiscard]] NoiseModel fitNoise(const Image& image, const NoiseSubject& subject, NoiseModel model, Channels channels,
                                  const std::optional<Region>& plainArea, const Progress& progress);

/// The fit, once what is read in its own units is weighed too.
[[nodiscard]] NoiseModel fitWith(NoiseModel model, std::span<const Scaling> scalings);
[[nodiscard]] NoiseModel fitAbove(NoiseModel model, const NoiseFloor& floor, const Image& image);

} // namespace patchlab
