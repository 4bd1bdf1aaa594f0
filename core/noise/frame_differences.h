#pragma once

#include "core/noise/subject.h"

namespace patchlab {

/// Where a scene is still, the difference of two frames is noise alone, however fine its texture; elsewhere it is
/// more. So a model that claims more noise than the quiet differences hold is lowered to them.
/// `subject` is that of `frames`, and `next` holds each frame's successor.
[[nodiscard]] NoiseModel boundedByDifferences(NoiseModel model, const NoiseSubject& subject, const Image& frames,
                                              const Image& next);

} // namespace patchlab
