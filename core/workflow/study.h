#pragma once

#include "core/support/error.h"
#include "core/workflow/lesson.h"

#include <filesystem>

namespace patchlab {

/// Runs on one image and a lesson's steps, saved for later. The image stays in its own file; the denoised pictures are
/// computed anew.
struct Study {
    std::filesystem::path image; ///< Empty if there are only steps.
    int page = 0;
    std::string pixelChecksum;
    std::vector<RunRecord> runs;
    std::vector<LessonStep> steps;

    bool operator==(const Study&) const = default;
};

/// Replaces any file of that name, whole or not at all.
void writeStudy(const Study& study, const std::filesystem::path& path);

/// Each image is looked for at the same place relative to the study, and else where it was when saved.
/// @throws Error if the file is damaged, no study, or from a newer version.
[[nodiscard]] Study readStudy(const std::filesystem::path& path);

/// The same from the bytes of a file in `folder`.
[[nodiscard]] Study decodeStudy(std::string_view bytes, const std::filesystem::path& folder);

/// Goes by the extension, `.patchlab`.
[[nodiscard]] bool isStudy(const std::filesystem::path& path);

} // namespace patchlab
