#pragma once

#include "core/image/display.h"

#include <memory>

namespace patchlab::ui {

/// An image ready to draw. It never changes, so threads share it freely.
using Picture = std::shared_ptr<const Pyramid>;

[[nodiscard]] inline Picture makePicture(Image image, const Progress& progress) {
    return std::make_shared<const Pyramid>(std::move(image), progress);
}

} // namespace patchlab::ui
