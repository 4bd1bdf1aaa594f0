#include "core/io/animation.h"

#include "core/io/atomic_file.h"

#include <gif_lib.h>

#include <array>

namespace patchlab {

void writeAnimation(const std::filesystem::path& path, int count, const std::function<Image(int)>& frame,
                    const Progress& progress) {
    constexpr int hundredthsPerFrame = 17;
    AtomicFile file(path, true);
    std::string bytes;
    const auto put = [](GifFileType* output, const GifByteType* data, int size) {
        static_cast<std::string*>(output->UserData)->append(data, data + size);
        return size;
    };
    const auto close = [](GifFileType* output) { EGifCloseFile(output, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, put, nullptr));
    const auto require = [&](int status) {
        if (status == GIF_ERROR) {
            throw FileError("write", path, GifErrorString(gif ? gif->Error : E_GIF_ERR_NOT_ENOUGH_MEM));
        }
    };
    require(gif ? GIF_OK : GIF_ERROR);
    std::array<GifColorType, 256> greys{};
    for (GifByteType level = 0; GifColorType & grey : greys) {
        grey = {level, level, level};
        ++level;
    }
    const ColorMapObject palette{greys.size(), 8, false, greys.data()};
    for (int index = 0; index < count; ++index) {
        progress.throwIfStopped();
        const Image grey = frame(index);
        if (index == 0) {
            EGifSetGifVersion(gif.get(), true);
            require(EGifPutScreenDesc(gif.get(), grey.width(), grey.height(), 8, 0, &palette));
            require(EGifPutExtensionLeader(gif.get(), APPLICATION_EXT_FUNC_CODE));
            require(EGifPutExtensionBlock(gif.get(), 11, "NETSCAPE2.0"));
            require(EGifPutExtensionBlock(gif.get(), 3, "\1\0\0")); // Loops for ever.
            require(EGifPutExtensionTrailer(gif.get()));
        }
        const std::array<GifByteType, 4> control{0, hundredthsPerFrame, 0, 0};
        std::vector<GifPixelType> pixels(grey.plane(0).begin(), grey.plane(0).end());
        require(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, control.size(), control.data()));
        require(EGifPutImageDesc(gif.get(), 0, 0, grey.width(), grey.height(), false, nullptr));
        require(EGifPutLine(gif.get(), pixels.data(), static_cast<int>(pixels.size())));
        progress.report((index + 1.0) / count);
    }
    gif.reset();
    file.append(bytes);
    file.commit(progress);
}

} // namespace patchlab
