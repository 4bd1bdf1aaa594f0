#pragma once

#include "core/pipeline/parameters.h"

namespace patchlab {

/// The flags of `patchlab-cli denoise` for the method and for all that differs from the defaults. `fileWord` says what
/// stands for a file.
[[nodiscard]] std::string settingsFlags(const Settings& settings,
                                        const std::function<std::string(const Parameter&)>& fileWord);

/// The line in which a result says what made it: the version and those flags. A file stands there as a checksum, so
/// that no path gets into the result.
[[nodiscard]] std::string settingsRecord(const Settings& settings);

/// What is wrong with an existing result that should have this record.
[[nodiscard]] Warnings doubtsAbout(const std::filesystem::path& result, std::string_view record);

} // namespace patchlab
