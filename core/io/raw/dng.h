#pragma once

#include "core/io/image_format.h"
#include "core/io/raw/sensor.h"

namespace patchlab {

/// The Software of a DNG that was converted here from another format.
inline constexpr const char* converterName = "PatchLab";

/// What a file has, and the DNG that is only made to be developed has not.
struct DngExtras {
    TiffDirectory tags;
    Image preview;
    bool whole = true; ///< The image is no crop.
};

/// Hands over the bytes of a DNG file of the samples, piece by piece. They are scaled up to fill sixteen bits.
void encodeDng(const Image& samples, const RawSource& source, const std::optional<DngExtras>& extras,
               const std::function<void(std::string_view)>& put, const Progress& progress);

} // namespace patchlab
