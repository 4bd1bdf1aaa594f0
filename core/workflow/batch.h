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
    Warnings warnings;
};

struct BatchOptions {
    DenoiseOptions denoise;
    SaveOptions save;
    bool oneDictionary = false; ///< The dictionary learned from the first image serves all the others.
};

struct BatchObserver {
    std::function<void(std::size_t index)> started = [](std::size_t) {};
    std::function<void(std::size_t index, const FileReport&)> finished = [](std::size_t, const FileReport&) {};
};

struct BatchResult {
    std::vector<FileReport> files;        ///< Fewer than planned after a stop request.
    std::optional<Dictionary> dictionary; ///< The last one used.
};

/// Denoises file after file and page after page, carrying on past failures. A stop request abandons the current
/// file and leaves nothing of it behind.
/// @throws InvalidOption
[[nodiscard]] BatchResult runBatch(const BatchPlan& plan, const BatchOptions& options,
                                   const BatchObserver& observer = {}, const Progress& progress = {});

/// Such as "12 done, 3 skipped, 1 failed".
[[nodiscard]] std::string summaryOf(std::span<const FileReport> files);

/// Writes `change(page, index, progress)` for each page of `input`, holding one page at a time.
Warnings transformPages(const std::filesystem::path& input, const std::filesystem::path& output,
                        const SaveOptions& options, const Progress& progress,
                        const std::function<Image(Image, int, const Progress&)>& change);

} // namespace patchlab
