#pragma once

#include "core/io/metadata/file_metadata.h"

#include <filesystem>

namespace patchlab {

/// Takes the rating, label, keywords and credits from the XMP file beside a picture, if there is one. They replace the
/// picture's own. An editor's settings are left, as they were chosen for the noisy picture.
void adoptSidecar(const std::filesystem::path& picture, FileMetadata& metadata);

} // namespace patchlab
