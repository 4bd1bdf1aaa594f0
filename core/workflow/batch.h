#pragma once

#include "core/workflow/batch_plan.h"
#include "core/workflow/denoise_file.h"

namespace patchlab {

enum class FileStatus { Done, Skipped, Failed };

struct FileReport {
    std::filesystem::path input;
    std::filesystem::path output;
    FileStatus status = FileStatus::Failed;
    std::string reason; ///< Why it was skipped, or failed.
    FileOutcome outcome;
};

/// Told of each file, in the plan's order, when it is over.
using BatchObserver = std::function<void(const FileReport&)>;

struct BatchResult {
    std::vector<FileReport> files;        ///< Fewer than planned after a stop request.
    std::optional<Dictionary> dictionary; ///< The last one used.
};

/// Denoises file after file and page after page, carrying on past failures. A stop request abandons the current
/// file and leaves nothing of it behind.
/// @throws InvalidOption
[[nodiscard]] BatchResult runBatch(const BatchPlan& plan, const Settings& settings, const BatchObserver& observer = {},
                                   const Progress& progress = {});

/// What was found in the file, or why it was skipped or failed. `howToMark` ends the advice to mark a plain area.
[[nodiscard]] std::string outcomeOf(const FileReport& file, std::string_view howToMark);

/// Such as "12 done, 3 skipped, 1 failed".
[[nodiscard]] std::string summaryOf(std::span<const FileReport> files);

} // namespace patchlab
