#include "core/workflow/thumbnail.h"

#include "core/io/image_pages.h"
#include "core/io/raw/raw.h"

namespace patchlab {

Image readThumbnail(const std::filesystem::path& path, int side, const Progress& progress) {
    Image image = ImageReader(path).read(0, progress);
    const Pyramid pyramid(isRaw(image) ? developedSmall(image, side, progress) : std::move(image), progress);
    const auto small = std::ranges::find_if(
        pyramid.levels(), [&](const Image& level) { return std::max(level.width(), level.height()) < 2 * side; });
    return small == pyramid.levels().end() ? pyramid.levels().back() : *small;
}

} // namespace patchlab
