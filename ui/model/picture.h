#pragma once

#include "core/image/display.h"

#include <memory>

namespace patchlab::ui {

/// An image ready to draw. It never changes, so threads share it freely.
using Picture = std::shared_ptr<const Pyramid>;

/// It is freed in another thread, since giving back gigabytes would stall the window.
[[nodiscard]] Picture makePicture(Image image, const Progress& progress);

} // namespace patchlab::ui
