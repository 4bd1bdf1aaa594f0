#pragma once

#include "core/io/encoding.h"
#include "core/io/metadata/file_metadata.h"

#include <optional>
#include <string>
#include <string_view>

// Carries metadata from one format to another.

namespace patchlab {

/// TIFF/EP's tag for what has been done to the picture.
inline constexpr int imageHistoryTag = 37395;

/// Moves the tags that describe the picture into `metadata` and `info`, and leaves out those on how it is stored.
void adoptTags(TiffDirectory tags, FileMetadata& metadata, ImageInfo& info);

/// The same for an EXIF block. A damaged one is noted, not refused.
void adoptExif(std::string_view block, FileMetadata& metadata, ImageInfo& info);

/// The descriptive tags with the image's orientation and pixel size.
[[nodiscard]] TiffDirectory descriptiveTags(const Image& image, Warnings& warnings);

/// The EXIF block for a format other than TIFF; empty if there is nothing to say.
[[nodiscard]] std::string exifBlock(const Image& image, const ImageFormat& format, Warnings& warnings);

/// The pixel size, from a header or else from the tags.
[[nodiscard]] std::optional<PixelDensity> densityOf(const FileMetadata& metadata);

/// Whether there is a profile and it suits the channels written. Warns if it does not.
[[nodiscard]] bool profileSuits(const Image& image, const Encoding& encoding, Warnings& warnings);

void warnOfDroppedMetadata(const Image& image, const ImageFormat& format, Warnings& warnings);

} // namespace patchlab
