#pragma once

#include "core/io/image_file.h"
#include "core/io/metadata/file_metadata.h"

#include <nlohmann/json_fwd.hpp>

#include <string_view>

// What ImageJ, OME and tifffile keep in a TIFF's description and private tags.

namespace patchlab {

/// The Software tag of a file whose SMaxSampleValue is the value of white. Others put the brightest sample there.
inline constexpr std::string_view peakRecordingSoftware = "PatchLab";
/// The line of its history that says so, if another program's name must stay there.
inline constexpr std::string_view peakRecordingLine = "PatchLab keeps white in SMaxSampleValue.";

[[nodiscard]] bool isImageJ(const TiffDirectory& tags);

/// What follows the key in ImageJ's description; empty if it is not there.
[[nodiscard]] std::string imageJValue(const TiffDirectory& tags, std::string_view key);

/// A count such as "images" or "channels" in ImageJ's description, or 1.
[[nodiscard]] int imageJCount(const TiffDirectory& tags, std::string_view key);

/// ImageJ's entries of a kind such as "luts", from little-endian tags.
[[nodiscard]] std::vector<std::string_view> imageJEntries(const TiffDirectory& tags, std::string_view kind);

/// Empty unless tifffile wrote the description.
[[nodiscard]] nlohmann::ordered_json tifffileDescription(const TiffDirectory& tags);

/// The planes that a page claims to be the first of, as ImageJ, MetaMorph and tifffile may list no others.
[[nodiscard]] std::int64_t claimedPlanes(const TiffDirectory& tags);

/// ImageJ's labels and display ranges are opaque bytes to TIFF, yet follow the file's byte order.
void makeImageJTagsLittleEndian(TiffDirectory& tags);

/// Renews or removes claims about pages, size, sample type and name that were true of the file read and are not of the
/// one written.
void renewDescription(TiffDirectory& tags, const TiffLayout& read, const TiffLayout& written, Warnings& warnings);

} // namespace patchlab
