#pragma once

#include "core/io/image_format.h"
#include "core/io/raw/sensor.h"

namespace patchlab {

/// What a file has, and the DNG that is only made to be developed has not.
struct DngExtras {
    TiffDirectory tags;
    Image preview;
    bool whole = true; ///< The image is no crop.
};

/// Hands over the bytes of a DNG file of the samples, piece by piece. They are scaled up to fill sixteen bits.
void encodeDng(const Image& samples, const RawSource& source, const std::optional<DngExtras>& extras,
               const std::function<void(std::string_view)>& put, const Progress& progress);

/// Keeps what a DNG file says of its colours and its corrections. `first` is its first directory.
void adoptDngTags(const TiffDirectory& first, RawSource& source, Warnings& lost);

} // namespace patchlab
