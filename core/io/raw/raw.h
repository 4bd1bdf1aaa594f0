#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

namespace patchlab {

/// Whether the image holds a camera's samples, as they are read from a RAW file. Results and crops of such do too.
[[nodiscard]] bool isRaw(const Image& image);

/// The picture that LibRaw makes of such samples, pixel for pixel: sRGB with the camera's white balance, as it was
/// exposed. Any other image is passed on as it is.
[[nodiscard]] Image developed(Image image, const Progress& progress = {});

/// How many pixels around a region sway its development.
inline constexpr int developingReach = 24;

/// The same, with a longer side of about `side` pixels, and quickly. The image is RAW.
[[nodiscard]] Image developedSmall(const Image& image, int side, const Progress& progress = {});

} // namespace patchlab
