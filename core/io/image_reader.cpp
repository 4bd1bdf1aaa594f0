#include "core/io/formats/formats.h"
#include "core/io/formats/tiff_reader.h"
#include "core/io/image_pages.h"

#include <utility>

namespace patchlab {

ImageReader::ImageReader(std::filesystem::path path)
    : path_(std::move(path)), format_(namingFile("read", path_, [&] { return detectImageFormat(path_); })) {
    if (format_ == ImageFormat::Tiff) {
        tiff_ = namingFile("read", path_, [&] { return std::make_unique<TiffReader>(path_); });
    }
}

ImageReader::~ImageReader() = default;

int ImageReader::pageCount() const {
    return tiff_ ? tiff_->pageCount() : 1;
}

Image ImageReader::read(int page, const Progress& progress) {
    return namingFile("read", path_, [&] {
        if (page < 0 || page >= pageCount()) {
            throw Error(fmt::format("there is no page {}, as it has {}", page + 1LL, pageCount()));
        }
        switch (format_) {
        case ImageFormat::Png:
            return readPng(path_, progress);
        case ImageFormat::Jpeg:
            return readJpeg(path_, progress);
        case ImageFormat::Bmp:
            return readBmp(path_, progress);
        case ImageFormat::Pnm:
            return readPnm(path_, progress);
        case ImageFormat::WebP:
            return readWebP(path_, progress);
        case ImageFormat::Tiff:
            break;
        }
        return tiff_->read(page, progress);
    });
}

Image readImage(const std::filesystem::path& path, int page, const Progress& progress) {
    return ImageReader(path).read(page, progress);
}

bool hasImageExtension(const std::filesystem::path& path) {
    return formatOfExtension(path).has_value();
}

} // namespace patchlab
