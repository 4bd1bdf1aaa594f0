#include "core/io/image_pages.h"

#include "core/io/metadata/file_metadata.h"
#include "core/io/metadata/page_axes.h"

#include <utility>

namespace patchlab {

ImageReader::ImageReader(std::filesystem::path path, const std::optional<FileStamp>& stamp)
    : path_(std::move(path)), stamp_(stamp ? *stamp : stampOf(path_)) {
    namingFile("read", path_, [&] {
        requireUnchanged();
        format_ = &detectImageFormat(path_);
        pages_ = format_->open(path_);
    });
}

void ImageReader::requireUnchanged() const {
    if (stampOf(path_) != stamp_) {
        throw Error("it has changed on disk since it was opened; open it again");
    }
}

StackAxes ImageReader::axes(Warnings& warnings) {
    const std::optional<StackAxes> axes = namingFile("read", path_, [&] { return pages_->axes(); });
    if (!axes && pageCount() > 1) {
        warnings.push_back(
            fmt::format("The axes in its description do not fit its {} pages, so the pages stay apart.", pageCount()));
    }
    return axes.value_or(StackAxes());
}

Image ImageReader::read(int page, const Progress& progress) {
    return namingFile("read", path_, [&] {
        if (page < 0 || page >= pageCount()) {
            throw Error(fmt::format("there is no page {}, as it has {}", page + 1LL, pageCount()));
        }
        requireUnchanged();
        return pages_->read(page, progress);
    });
}

bool ImageReader::hasRecord(std::string_view record) {
    return namingFile("read", path_, [&] { return pages_->hasRecord(record); });
}

Mask readMask(const std::filesystem::path& path, const Image& image) {
    ImageReader reader(path);
    std::vector<Mask> pages(reader.pageCount());
    for (int page = 0; page < reader.pageCount(); ++page) {
        pages[page] = maskFrom(reader.read(page), image);
    }
    return Mask::ofPages(pages);
}

std::vector<std::uint32_t> channelColours(const Image& firstPage) {
    return describedColours(metadataOf(firstPage).tags);
}

Image readImage(const std::filesystem::path& path, int page, const Progress& progress) {
    Image image = ImageReader(path).read(page, progress);
    if (const double offset = std::exchange(image.info().offset, 0); offset != 0) {
        for (float& value : image.samples().first(image.pixelCount() * image.pictureChannels())) {
            value = static_cast<float>(value + offset);
        }
    }
    return image;
}

} // namespace patchlab
