#pragma once

#include "core/denoise/denoise.h"
#include "core/io/image_file.h"

#include <filesystem>

namespace patchlab {

/// The flags of `patchlab-cli denoise` for the settings that are no files.
[[nodiscard]] std::string settingsFlags(const DenoiseOptions& denoise, const SaveOptions& save);

/// The line in which a result says what made it: the version, and the settings that differ from the defaults.
/// A dictionary or profile stands there as a checksum, so that no path gets into the file.
[[nodiscard]] std::string settingsRecord(const DenoiseOptions& denoise, const SaveOptions& save,
                                         bool oneDictionary = false);

/// What is wrong with an existing result that should have this record.
[[nodiscard]] Warnings doubtsAbout(const std::filesystem::path& result, std::string_view record);

} // namespace patchlab
