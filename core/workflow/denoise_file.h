#pragma once

#include "core/io/image_pages.h"
#include "core/pipeline/parameters.h"
#include "core/pipeline/pipeline.h"

namespace patchlab {

struct FileOutcome {
    double sigma = 0; ///< The mean over the pages.
    std::string noise;
    double seconds = 0; ///< Without reading and writing.
    Warnings warnings;
    std::optional<std::size_t> hotPixels; ///< How many were mended in all pages, if they were looked for.
    Audit audit; ///< The means over the pages, without a map.
};

/// The pages of a file, which must have the `stamp` if one is given.
[[nodiscard]] Frames openFrames(const std::filesystem::path& path, Warnings& warnings,
                                const std::optional<FileStamp>& stamp = {});

/// Denoises the pages from `first` on that the writer takes, holding few at a time, and commits them as one file.
/// `removed`, if given, gets what was taken from each.
FileOutcome denoisePages(const Pipeline& pipeline, int first, ImageWriter& writer, const Progress& progress, ImageWriter* removed = nullptr);

/// Saves a result with the record of what made it, as a batch would.
Warnings saveDenoised(const Image& denoised, const std::filesystem::path& path, const Settings& settings,
                      const Progress& progress);

} // namespace patchlab
