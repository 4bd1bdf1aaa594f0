#pragma once

#include "core/blur/psf.h"

#include <filesystem>

namespace patchlab {

/// The blur in any image file. Its pages are slices, but for those that the file names as channels.
/// @throws Error naming the file and the cause.
[[nodiscard]] Psf readPsf(const std::filesystem::path& path);

/// With its peak at 1, and a page for each slice.
void writePsf(const Psf& psf, const std::filesystem::path& path, bool overwrite = false);

} // namespace patchlab
