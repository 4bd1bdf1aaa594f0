#pragma once

#include "core/io/metadata/file_metadata.h"

namespace patchlab {

/// CMYK, and alpha if it has that, as sRGB. Without a profile of the inks the colours are a guess, and `metadata`
/// says so.
[[nodiscard]] Image inksToRgb(const Image& inks, FileMetadata& metadata, const Progress& progress);

} // namespace patchlab
