#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <filesystem>
#include <functional>

namespace patchlab {

/// Writes a looping GIF, replacing any file of that name. `frame(0)` to `frame(count − 1)` are 8-bit grey images of one
/// size.
/// @throws Error naming the file and the cause.
void writeAnimation(const std::filesystem::path& path, int count, const std::function<Image(int)>& frame,
                    const Progress& progress = {});

} // namespace patchlab
