#pragma once

#include "core/denoise/stack.h"
#include "core/io/image_pages.h"

namespace patchlab {

struct FileOutcome {
    double sigma = 0; ///< The mean over the pages.
    std::string noise;
    double seconds = 0; ///< Without reading and writing.
    Warnings warnings;
    std::optional<Dictionary> dictionary; ///< The last one used.
    std::size_t hotPixels = 0;            ///< Mended, in all pages.
};

/// The pages of a file, which threads may read in turn. It must have the `stamp`, if one is given.
[[nodiscard]] Stack openStack(const std::filesystem::path& path, Warnings& warnings,
                              const std::optional<FileStamp>& stamp = {});

/// Denoises `count` pages from `first` on, holding few at a time, and commits them as one file.
FileOutcome denoisePages(const Stack& stack, StackDenoiser& denoiser, int first, int count, ImageWriter& writer,
                         const DenoiseOptions& options, const Progress& progress);

/// The same for all pages of a file, with the record of what made them.
FileOutcome denoiseFile(const std::filesystem::path& input, const std::filesystem::path& output,
                        const DenoiseOptions& options, const SaveOptions& save, const std::string& record,
                        const Progress& progress, const std::optional<FileStamp>& stamp = {});

/// Saves a result with the record of what made it, as a batch would.
Warnings saveDenoised(const Image& denoised, const std::filesystem::path& path, const DenoiseOptions& options,
                      const SaveOptions& save, const Progress& progress);

} // namespace patchlab
