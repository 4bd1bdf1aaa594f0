#pragma once

#include "core/pipeline/parameters.h"
#include "core/pursuit/supports.h"
#include "core/workflow/phase_diagram.h"
#include "core/workflow/run.h"

namespace patchlab {

/// The patchlab-cli calls, for a POSIX shell, that repeat a run. Their files are named after `stem`.
/// `page` counts from 0, and is given only for a stack.
[[nodiscard]] std::string commandLines(const std::filesystem::path& image, std::optional<int> page,
                                       const RunRecord& run, const std::string& stem);

/// The call that repeats a recovery experiment.
[[nodiscard]] std::string commandLine(const RecoveryOptions& options);
[[nodiscard]] std::string commandLine(const SupportOptions& options);
[[nodiscard]] std::string commandLine(const PhaseDiagram& diagram);

/// `files` has the paths for the options that are files, by their names.
[[nodiscard]] std::string commandLine(const std::filesystem::path& input, const std::filesystem::path& output,
                                      const Settings& settings,
                                      const std::map<std::string_view, std::filesystem::path>& files);

} // namespace patchlab
