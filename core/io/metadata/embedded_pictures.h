#pragma once

#include "core/io/metadata/file_metadata.h"

namespace patchlab {

inline constexpr std::string_view thumbnailDropped = "The thumbnail still showed the old picture, so it was dropped.";
inline constexpr std::string_view extrasDropped =
    "Extras embedded in the file, such as a motion photo or a gain or depth map, were dropped.";

/// Removes from XMP and Photoshop's resources what holds the old picture or points to a copy of it, and notes that.
/// Where there is none, no byte changes.
void dropEmbeddedPictures(FileMetadata& metadata);

} // namespace patchlab
