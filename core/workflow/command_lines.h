#pragma once

#include "core/io/image_file.h"
#include "core/learning/recovery.h"
#include "core/workflow/run.h"

#include <filesystem>

namespace patchlab {

/// The patchlab-cli calls, for a POSIX shell, that repeat a run. Their files are named after `stem`.
/// `page` counts from 0, and is given only for a stack.
[[nodiscard]] std::string commandLines(const std::filesystem::path& image, std::optional<int> page,
                                       const RunRecord& run, const std::string& stem);

/// The call that repeats a recovery experiment.
[[nodiscard]] std::string commandLine(const RecoveryOptions& options);

/// The files that a call of `denoise` names. The last two count only if the options have a profile or a mask.
struct DenoisePaths {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path profile;
    std::filesystem::path mask;
};

[[nodiscard]] std::string commandLine(const DenoisePaths& paths, const DenoiseOptions& denoise,
                                      const SaveOptions& save);

} // namespace patchlab
