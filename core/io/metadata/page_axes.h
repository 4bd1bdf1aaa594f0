#pragma once

#include "core/image/stack_axes.h"
#include "core/io/metadata/tiff_directory.h"

#include <optional>

namespace patchlab {

/// The axes that an ImageJ, OME or tifffile description gives the pages; nothing if they do not fit. `directories` are
/// the pages' numbers among all of the file's.
[[nodiscard]] std::optional<StackAxes> describedAxes(const TiffDirectory& firstPage, const std::string& fileName,
                                                     std::span<const int> directories);

/// ImageJ's colour for each channel, as 0xRRGGBB; empty if the tags give none.
[[nodiscard]] std::vector<std::uint32_t> describedColours(const TiffDirectory& firstPage);

} // namespace patchlab
