#pragma once

#include "core/denoise/denoise.h"
#include "core/io/image_pages.h"

namespace patchlab {

struct FileOutcome {
    double sigma = 0; ///< The mean over the pages.
    std::string noise;
    double seconds = 0; ///< Without reading and writing.
    Warnings warnings;
    std::optional<Dictionary> dictionary; ///< The last one used.
};

/// Denoises every page, holding few at a time, and commits the file.
FileOutcome denoisePages(ImageReader& reader, ImageWriter& writer, const DenoiseOptions& options,
                         const Progress& progress);

/// Saves a result with the record of what made it, as a batch would.
Warnings saveDenoised(const Image& denoised, const std::filesystem::path& path, const DenoiseOptions& options,
                      const SaveOptions& save, const Progress& progress);

} // namespace patchlab
