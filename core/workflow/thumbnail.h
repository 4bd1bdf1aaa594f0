#pragma once

#include "core/image/display.h"

#include <filesystem>

namespace patchlab {

/// The first page of a file, developed if it is RAW, and halved until its longer side is less than twice `side`.
[[nodiscard]] Image readThumbnail(const std::filesystem::path& path, int side, const Progress& progress);

} // namespace patchlab
