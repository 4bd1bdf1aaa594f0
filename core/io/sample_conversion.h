#pragma once

#include "core/io/image_file.h"

#include <cmath>

namespace patchlab {

/// In a file's units.
struct ValueRange {
    double low = INFINITY;
    double high = -low;
};

/// Widens `range` by the samples that have data, in up to so many channels but alpha.
[[nodiscard]] ValueRange rangeOf(const Image& image, ValueRange range = {}, int channels = 1 << 30);

/// Whether the way to whole numbers of this type can depend on the range of the values.
[[nodiscard]] bool mayBeStretched(const ImageInfo& info, SampleType type);

/// The image with samples of another type. Floats keep the values and their units. For whole numbers the range of the
/// type is scaled, or else `range` is stretched with a warning: if there is no value of white, or there are negative
/// values that the type cannot hold. The no-data value and the file's calibration follow.
[[nodiscard]] Image convertSamples(Image image, SampleType type, ValueRange range, Warnings& warnings);

} // namespace patchlab
