#pragma once

#include "core/support/error.h"
#include "core/workflow/run.h"

#include <filesystem>

namespace patchlab {

/// Runs on one image, saved for later. The image stays in its own file; the denoised pictures are computed anew.
struct Study {
    std::filesystem::path image;
    int page = 0;
    std::string pixelChecksum;
    std::vector<RunRecord> runs;

    bool operator==(const Study&) const = default;
};

/// Replaces any file of that name, whole or not at all.
void writeStudy(const Study& study, const std::filesystem::path& path);

/// The image is looked for at the same place relative to the study, and else where it was when saved.
/// @throws Error if the file is damaged, no study, or from a newer version.
[[nodiscard]] Study readStudy(const std::filesystem::path& path);

/// Goes by the extension, `.patchlab`.
[[nodiscard]] bool isStudy(const std::filesystem::path& path);

} // namespace patchlab
