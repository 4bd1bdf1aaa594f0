#pragma once

#include "core/io/image_file.h"

namespace patchlab {

/// The image with samples of another type. Floats keep the values and their units. For whole numbers the range is
/// scaled, or stretched with a warning if it is unknown or has negative values that the type cannot hold.
[[nodiscard]] Image convertSamples(Image image, SampleType type, Warnings& warnings);

} // namespace patchlab
