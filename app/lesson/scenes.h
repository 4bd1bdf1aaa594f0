#pragma once

#include "core/workflow/lesson.h"

namespace patchlab {

/// What the steps of all built-in lessons show, by their titles. `samples` is the folder of the sample pictures.
[[nodiscard]] std::map<std::string, LessonStep> scenesByTitle(const std::filesystem::path& samples);

} // namespace patchlab
