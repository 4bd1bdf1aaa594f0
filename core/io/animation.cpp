#include "core/io/animation.h"

#include "core/io/atomic_file.h"

#include <OpenImageIO/imageio.h>

namespace patchlab {

void writeAnimation(const std::filesystem::path& path, int count, const std::function<Image(int)>& frame,
                    const Progress& progress) {
    AtomicFile file(path, true);
    const auto output = OIIO::ImageOutput::create("gif");
    const auto require = [&](bool succeeded) {
        if (!succeeded) {
            throw FileError("write", path, output ? output->geterror() : OIIO::geterror());
        }
    };
    require(output != nullptr);
    for (int index = 0; index < count; ++index) {
        progress.throwIfStopped();
        const Image grey = frame(index);
        std::vector<std::uint8_t> pixels;
        for (const float value : grey.plane(0)) {
            pixels.insert(pixels.end(), 3, static_cast<std::uint8_t>(value));
        }
        OIIO::ImageSpec spec(grey.width(), grey.height(), 3, OIIO::TypeUInt8);
        spec.attribute("FramesPerSecond", 6.0F);
        require(output->open(file.temporaryPath().string(), spec,
                             index == 0 ? OIIO::ImageOutput::Create : OIIO::ImageOutput::AppendSubimage));
        require(output->write_image(OIIO::TypeUInt8, pixels.data()));
        progress.report((index + 1.0) / count);
    }
    require(output->close());
    // The library does not check its writes, but only a whole GIF ends in an empty block and the trailer.
    if (!readFile(file.temporaryPath(), SIZE_MAX).ends_with(std::string_view("\0;", 2))) {
        throw FileError("write", path, "not all of it could be stored; the disk may be full");
    }
    file.commit();
}

} // namespace patchlab
