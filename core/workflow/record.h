#pragma once

#include "core/pipeline/parameters.h"

namespace patchlab {

/// The flags of `patchlab-cli denoise` for the method and for all that differs from the defaults. `fileWord` says what
/// stands for a file.
[[nodiscard]] std::string settingsFlags(const Settings& settings,
                                        const std::function<std::string(const Parameter&)>& fileWord);

/// The line in which a result says what made it: the version, those flags and the input, if that is a file. A file
/// stands there as a checksum, so that no path gets into the result.
[[nodiscard]] std::string settingsRecord(const Settings& settings, const std::filesystem::path& input = {});

/// What a file is that lies where a result should go.
enum class Occupant {
    Result,        ///< With the very record that it should have.
    OtherSettings, ///< Made from this input, by other settings or another version.
    OtherInput,
    Unsigned, ///< It records no input: from an earlier release, or in a format without a place for that.
    Foreign,  ///< No result at all, or one that cannot be read.
    CutShort,
};

[[nodiscard]] Occupant occupantOf(const std::filesystem::path& file, std::string_view record);

/// Whether the file says that PatchLab made it. Decodes no pixels.
[[nodiscard]] bool isResult(const std::filesystem::path& file);

} // namespace patchlab
