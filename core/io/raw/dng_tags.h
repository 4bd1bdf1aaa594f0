#pragma once

#include "core/io/image_format.h"
#include "core/io/raw/sensor.h"

// What a DNG file says beside what LibRaw reads. `first` is its first directory.

namespace patchlab {

/// Keeps its colours, its corrections and its exact black levels.
void adoptDngTags(const TiffDirectory& first, RawSource& source, Warnings& lost);

[[nodiscard]] bool hasFloatSamples(const TiffDirectory& first);

/// Whether it was converted here from another format. LibRaw's rules for the camera's name have been applied to it.
[[nodiscard]] bool isConverted(const TiffDirectory& first);

/// Such a file, with the camera's name struck out.
[[nodiscard]] std::string withoutCameraName(std::string_view file);

} // namespace patchlab
