#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Blurs every channel but alpha by a Gaussian with this deviation in pixels. The result holds floats.
[[nodiscard]] Image addBlur(Image image, double width);

} // namespace patchlab
