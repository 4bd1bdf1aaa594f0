#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <filesystem>
#include <string>
#include <vector>

namespace patchlab {

struct SaveOptions {
    int quality = 95;       ///< For JPEG, 1 to 100.
    bool overwrite = false; ///< Whether an existing file may be replaced.
    /// If not the image's own. Floats keep the values and their units; a change between integer types scales the range.
    std::optional<SampleType> sampleType;

    bool operator==(const SaveOptions&) const = default;
};

/// Sentences for the user about what could not be kept.
using Warnings = std::vector<std::string>;

/// Reads one page of an image file, which is recognised by its content. The samples are the file's values, rounded to
/// floats, with no offset.
/// @throws Error naming the file and the cause.
[[nodiscard]] Image readImage(const std::filesystem::path& path, int page = 0, const Progress& progress = {});

/// Writes the format that the extension names, with the image's sample type wherever the format can hold it.
/// The file appears whole or not at all, so a stop request replaces nothing.
/// @throws Error naming the file and the cause.
Warnings writeImage(const Image& image, const std::filesystem::path& path, const SaveOptions& options = {},
                    const Progress& progress = {});

} // namespace patchlab
