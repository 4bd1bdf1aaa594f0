#include "core/io/file_metadata.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/tiff_writer.h"
#include "core/io/image_pages.h"
#include "core/io/sample_conversion.h"

#include <algorithm>
#include <utility>

namespace patchlab {

namespace {

ImageFormat writableFormat(const std::filesystem::path& path) {
    if (!canWriteImage(path)) {
        throw FileError("write", path,
                        fmt::format("{}; use .png, .tif, .jpg, .bmp, .pnm, .pgm, .ppm, .pbm or .pfm",
                                    hasImageExtension(path) ? "WebP can only be read" : "the extension is unknown"));
    }
    return *formatOfExtension(path);
}

} // namespace

ImageWriter::ImageWriter(std::filesystem::path path, int pageCount, const SaveOptions& options)
    : path_(std::move(path)), format_(writableFormat(path_)), pageCount_(pageCount), quality_(options.quality),
      sampleType_(options.sampleType), file_(path_, options.overwrite) {
    if (quality_ < 1 || quality_ > 100) {
        throw InvalidOption(fmt::format("the quality must be from 1 to 100, not {}", quality_));
    }
    if (pageCount < 1 || pageCount > maxImagePages) {
        throw InvalidOption(fmt::format("a file holds 1 to {} pages, not {}", maxImagePages, pageCount));
    }
    if (format_ == ImageFormat::Tiff) {
        tiff_ = std::make_unique<TiffWriter>(file_.temporaryPath(), pageCount);
    } else if (pageCount > 1) {
        throw FileError("write", path_, fmt::format("only TIFF can hold {} pages", pageCount));
    }
}

ImageWriter::~ImageWriter() = default;

void ImageWriter::write(const Image& page, const Progress& progress) {
    namingFile("write", path_, [&] {
        if (failed_ || pagesWritten_ == pageCount_) {
            throw Error(failed_ ? "an earlier page failed" : "all of its pages are written already");
        }
        requireWithinLimits(page.width(), page.height(), page.channels());
        Warnings warnings = metadataOf(page).lostOnReading;
        const auto converted = sampleType_ ? std::optional(convertSamples(page, *sampleType_, warnings)) : std::nullopt;
        const Image& image = converted ? *converted : page;
        failed_ = true;
        if (tiff_) {
            tiff_->write(image, warnings, progress);
        } else if (format_ == ImageFormat::Png) {
            file_.append(encodePng(image, warnings, progress));
        } else if (format_ == ImageFormat::Jpeg) {
            file_.append(encodeJpeg(image, quality_, warnings, progress));
        } else if (format_ == ImageFormat::Bmp) {
            file_.append(encodeBmp(image, warnings, progress));
        } else {
            writePnm(image, lowerCaseExtension(path_), file_, warnings, progress);
        }
        failed_ = false;
        ++pagesWritten_;
        for (std::string& warning : warnings) {
            if (std::ranges::count(warnings_, warning) == 0) {
                warnings_.push_back(std::move(warning));
            }
        }
    });
}

Warnings ImageWriter::commit() {
    return namingFile("write", path_, [&] {
        if (pagesWritten_ != pageCount_) {
            throw Error(fmt::format("only {} of its {} pages were written", pagesWritten_, pageCount_));
        }
        if (tiff_) {
            tiff_->finish();
        }
        file_.commit();
        return warnings_;
    });
}

Warnings writeImage(const Image& image, const std::filesystem::path& path, const SaveOptions& options) {
    ImageWriter writer(path, 1, options);
    writer.write(image);
    return writer.commit();
}

bool canWriteImage(const std::filesystem::path& path) {
    return hasImageExtension(path) && formatOfExtension(path) != ImageFormat::WebP;
}

void requireWritable(const std::filesystem::path& path, bool overwrite) {
    writableFormat(path);
    // Only trying tells: permission bits say nothing of read-only mounts or of root.
    const AtomicFile probe(path, overwrite);
}

} // namespace patchlab
