#pragma once

#include "core/denoise/denoise.h"
#include "core/io/image_file.h"
#include "core/workflow/batch_plan.h"

#include <functional>

namespace patchlab {

enum class FileStatus { Done, Skipped, Failed };

struct FileReport {
    std::filesystem::path input;
    std::filesystem::path output;
    FileStatus status = FileStatus::Failed;
    std::optional<double> sigma; ///< The mean over the pages.
    std::string noise;
    double seconds = 0; ///< Without reading and writing.
    std::string error;
    std::string skipReason = "already done";
    Warnings warnings;
    std::optional<std::size_t> hotPixels; ///< How many were mended, if they were looked for.
};

struct BatchOptions {
    DenoiseOptions denoise;
    SaveOptions save;
    bool oneDictionary = false; ///< The dictionary learned from the first image serves all the others.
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
[[nodiscard]] BatchResult runBatch(const BatchPlan& plan, const BatchOptions& options,
                                   const BatchObserver& observer = {}, const Progress& progress = {});

/// What was found in the file, or why it was skipped or failed.
[[nodiscard]] std::string outcomeOf(const FileReport& file);

/// Such as "12 done, 3 skipped, 1 failed".
[[nodiscard]] std::string summaryOf(std::span<const FileReport> files);

} // namespace patchlab
