#pragma once

#include "core/image/mask.h"

namespace patchlab {

/// The areas of one constant value that reach the image's edge and have a clean outline, as around a CT slice or a
/// registered frame. They hold no data. The black between single photons, or noise that was cut off, ends raggedly.
[[nodiscard]] Mask paddingOf(const Image& image);

} // namespace patchlab
