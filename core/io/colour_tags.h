#pragma once

#include "core/image/image.h"

#include <array>

namespace patchlab {

struct ColourSpace {
    std::array<std::array<double, 2>, 4> points; ///< White, red, green and blue, as CIE x and y.
    std::vector<std::uint16_t> toLinear;         ///< From black to the top of the range, in even steps.
};

/// What the code points of PNG's cICP or of HEIC and AVIF say (ITU-T H.273), if the file has such. The highlights of
/// HDR are rolled off to fit an ordinary screen.
[[nodiscard]] std::optional<ColourSpace> taggedColourSpace(const Image& image);

} // namespace patchlab
