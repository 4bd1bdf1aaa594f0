#pragma once

#include "core/image/image.h"

#include <string>
#include <string_view>

namespace patchlab {

/// SHA-1 in hexadecimal. It detects damage and mix-ups, and is no defence against forgery.
[[nodiscard]] std::string checksum(std::string_view bytes);

/// Of the size and the pixel values, whatever file they came from.
[[nodiscard]] std::string pixelChecksum(const Image& image);

} // namespace patchlab
