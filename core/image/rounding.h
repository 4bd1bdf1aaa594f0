#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Whether the darker half of a channel lies within a few whole numbers, as where photons are few. Rounding to the
/// nearest would move all of that one way.
[[nodiscard]] bool spansFewSteps(const Image& image);

/// Rounds such an image to whole numbers so that local sums stay (Floyd and Steinberg 1976), and leaves any other
/// alone. Whole numbers, alpha and pixels without data stay as they are.
void roundKeepingSums(Image& image);

} // namespace patchlab
