#include "core/io/formats/libtiff_file.h"

#include "core/support/error.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace patchlab {

namespace {

int rememberTiffError(TIFF* /*file*/, void* error, const char* /*module*/, const char* format, va_list arguments) {
    // libtiff reports a full disk as a mere "write error".
    const int cause = errno;
    const bool storage = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO;
    if (auto& first = *static_cast<std::string*>(error); first.empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        first = storage ? std::generic_category().message(cause) : text.data();
    }
    return 1;
}

template <typename T>
int tiffSize(TIFF* file, int id) {
    T value = 0;
    TIFFGetFieldDefaulted(file, id, &value);
    return static_cast<int>(std::min<std::uint32_t>(value, std::numeric_limits<int>::max()));
}

/// Copies a strip or tile that holds `channels` interleaved, from `first` on, and may overhang the image.
void copyBlock(const std::vector<double>& block, const Region& region, int first, int channels, Image& image) {
    for (int y = 0; y < std::min(region.height, image.height() - region.y); ++y) {
        for (int x = 0; x < std::min(region.width, image.width() - region.x); ++x) {
            const std::size_t pixel = static_cast<std::size_t>(y) * region.width + x;
            for (int channel = 0; channel < channels; ++channel) {
                image.at(region.x + x, region.y + y, first + channel) =
                    static_cast<float>(block.at(pixel * channels + channel));
            }
        }
    }
}

} // namespace

LibtiffFile::LibtiffFile(const std::filesystem::path& path, const char* mode) : handle_(nullptr, TIFFClose) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), rememberTiffError, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    errno = 0;
    handle_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
    check(handle_ != nullptr);
}

void LibtiffFile::check(bool succeeded) const {
    if (!succeeded || !error_.empty()) {
        throw Error(error_.empty() ? "libtiff failed" : error_);
    }
}

void LibtiffFile::close() {
    handle_.reset();
    check(true);
}

Image readTiffDoubles(const std::filesystem::path& path, int page, const Progress& progress) {
    const LibtiffFile opened(path, "rm");
    TIFF* file = opened.handle();
    opened.check(TIFFSetDirectory(file, page) == 1);
    Image image(tiffSize<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH), tiffSize<std::uint32_t>(file, TIFFTAG_IMAGELENGTH),
                tiffSize<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL), {SampleType::Double});
    std::uint32_t profileSize = 0;
    if (const std::uint8_t* profile = nullptr; TIFFGetField(file, TIFFTAG_ICCPROFILE, &profileSize, &profile) == 1) {
        image.info().iccProfile.assign(profile, profile + profileSize);
    }

    const bool tiled = TIFFIsTiled(file) != 0;
    const bool planar = tiffSize<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int channels = planar ? 1 : image.channels();
    const int width = tiled ? tiffSize<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : image.width();
    const int height = tiled ? tiffSize<std::uint32_t>(file, TIFFTAG_TILELENGTH) : 1;
    std::vector<double> block((tiled ? TIFFTileSize(file) : TIFFScanlineSize(file)) / sizeof(double));
    opened.check(!block.empty());
    for (int first = 0; first < image.channels(); first += channels) {
        for (int y = 0; y < image.height(); y += height) {
            progress.throwIfStopped();
            for (int x = 0; x < image.width(); x += width) {
                if ((tiled ? TIFFReadTile(file, block.data(), x, y, 0, first)
                           : TIFFReadScanline(file, block.data(), y, first)) < 0) {
                    throw Error("the file is truncated or damaged");
                }
                copyBlock(block, {x, y, width, height}, first, channels, image);
            }
            progress.report((first + channels * std::min(1.0, 1.0 * (y + height) / image.height())) / image.channels());
        }
    }
    return image;
}

} // namespace patchlab
