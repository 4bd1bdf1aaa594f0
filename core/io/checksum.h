#pragma once

#include "core/image/image.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace patchlab {

/// SHA-1 in hexadecimal. It detects damage and mix-ups, and is no defence against forgery.
[[nodiscard]] std::string checksum(std::string_view bytes);

/// @throws Error if the file cannot be read.
[[nodiscard]] std::string fileChecksum(const std::filesystem::path& path);

/// Of the size and the pixel values, whatever file they came from.
[[nodiscard]] std::string pixelChecksum(const Image& image);

} // namespace patchlab
