#pragma once

#include "core/image/stack_axes.h"
#include "core/io/metadata/tiff_directory.h"

namespace patchlab {

/// The axes that an ImageJ, OME or tifffile description gives the pages, the fastest first; empty if it gives none.
[[nodiscard]] std::vector<StackAxis> describedAxes(const TiffDirectory& firstPage);

/// ImageJ's colour for each channel, as 0xRRGGBB; empty if the tags give none.
[[nodiscard]] std::vector<std::uint32_t> describedColours(const TiffDirectory& firstPage);

} // namespace patchlab
