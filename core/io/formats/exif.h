#pragma once

#include "core/io/file_metadata.h"
#include "core/io/formats/encoding.h"

#include <optional>
#include <string>
#include <string_view>

// Carries metadata from one format to another.

namespace patchlab {

/// Moves the tags that describe the picture into `metadata` and `info`, and leaves out those on how it is stored.
void adoptTags(TiffDirectory tags, FileMetadata& metadata, ImageInfo& info);

/// The same for an EXIF block. A damaged one is noted, not refused.
void adoptExif(std::string_view block, FileMetadata& metadata, ImageInfo& info);

/// The descriptive tags with the image's orientation and pixel size.
[[nodiscard]] TiffDirectory descriptiveTags(const Image& image, Warnings& warnings);

/// The EXIF block for a JPEG or PNG; empty if there is nothing to say.
[[nodiscard]] std::string exifBlock(const Image& image, std::string_view format, Warnings& warnings);

/// The pixel size, from a header or else from the tags.
[[nodiscard]] std::optional<PixelDensity> densityOf(const FileMetadata& metadata);

/// Whether there is a profile and it suits the channels written. Warns if it does not.
[[nodiscard]] bool profileSuits(const Image& image, const Encoding& encoding, Warnings& warnings);

/// The kinds of metadata that a format has a place for.
struct MetadataPlaces {
    bool profileAndTags = false; ///< ICC, EXIF and XMP.
    bool density = false;
    bool photoshop = false;
    bool comments = false;
    bool pngChunks = false;
};

void warnOfDroppedMetadata(const Image& image, std::string_view format, const MetadataPlaces& places,
                           Warnings& warnings);

} // namespace patchlab
