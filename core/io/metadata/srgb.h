#pragma once

#include "core/io/metadata/file_metadata.h"

namespace patchlab {

/// Names the colour space of a picture in sRGB, or of a grey one with its curve: by an ICC profile, and in the EXIF.
void markAsSrgb(int channels, FileMetadata& metadata, ImageInfo& info);

} // namespace patchlab
