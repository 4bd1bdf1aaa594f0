#include "core/image/rounding.h"
#include "core/io/image_pages.h"
#include "core/io/metadata/exif.h"
#include "core/io/raw/raw.h"
#include "core/io/sample_conversion.h"
#include "core/io/sample_types.h"
#include "core/support/validation.h"

#include <set>
#include <utility>

namespace patchlab {

namespace {

const ImageFormat& formatToWrite(const std::filesystem::path& path) {
    const ImageFormat* format = writableFormat(path);
    if (format == nullptr) {
        throw FileError(
            "write", path,
            fmt::format("{}; use {}",
                        hasImageExtension(path) ? "this format can only be read" : "the extension is unknown",
                        writableExtensions()));
    }
    return *format;
}

/// No development and no result can stand in for a camera's own file.
void requireNoNegative(const std::filesystem::path& path, bool overwrite) {
    constexpr std::size_t headerBytes = std::size_t{1} << 24U;
    if (std::error_code absent; overwrite && isRawFile(path) && std::filesystem::is_regular_file(path, absent) &&
                                !std::filesystem::is_empty(path, absent) &&
                                readFileStart(path, headerBytes).find(recordStart) == std::string::npos) {
        throw FileError("write", path, "it is an original RAW file, which is never replaced");
    }
}

/// Whether the file gets whole numbers in the image's own units.
bool isRoundedAsItIs(const ImageInfo& info, const ImageFormat& format) {
    return isFloatingPoint(info.sampleType) ? format.bits < 32 && info.peak >= 255 && info.peak < std::exp2(format.bits)
                                            : bitsOf(info.sampleType) <= format.bits && format.bits != 32;
}

} // namespace

ImageWriter::ImageWriter(const std::filesystem::path& path, int pageCount, const SaveOptions& options,
                         std::string record)
    : destination_{formatToWrite(path), AtomicFile(path, options.overwrite), pageCount, options.quality,
                   std::move(record)},
      sampleType_(options.sampleType) {
    requireNoNegative(path, options.overwrite);
    requireInRange("quality", options.quality, 1, 100);
    requireInRange("the number of pages", pageCount, 1, maxImagePages);
    if (pageCount > 1 && !destination_.format.holds(Holds::Pages)) {
        throw FileError("write", path,
                        fmt::format("{} cannot hold {} pages; use {}", destination_.format.name, pageCount,
                                    writableExtensions(Holds::Pages)));
    }
    pages_ = namingFile("write", path, [&] { return destination_.format.create(destination_); });
}

void ImageWriter::requireRoomFor(const Image& page) const {
    if (std::max(page.width(), page.height()) > format().maxSide) {
        throw FileError("write", destination_.file.path(),
                        fmt::format("{} cannot be wider or higher than {} pixels", format().name, format().maxSide));
    }
}

void ImageWriter::write(const Image& page, const Progress& progress) {
    const bool undeveloped = format().holds(Holds::SensorData);
    if (isRaw(page) && !undeveloped) {
        write(namingFile("write", destination_.file.path(), [&] { return developed(page, progress); }), progress);
        return;
    }
    if (undeveloped && std::exchange(sampleType_, {}).value_or(SampleType::UInt16) != SampleType::UInt16) {
        destination_.warnings.emplace_back("A DNG is always saved in 16 bits.");
    }
    namingFile("write", destination_.file.path(), [&] {
        const ImageFormat& format = destination_.format;
        Warnings& warnings = destination_.warnings;
        if (failed_ || pagesWritten_ == destination_.pageCount) {
            throw Error(failed_ ? "an earlier page failed" : "all of its pages are written already");
        }
        requireWithinLimits(page.width(), page.height(), page.channels());
        requireRoomFor(page);
        std::ranges::copy(metadataOf(page).lostOnReading, std::back_inserter(warnings));
        warnOfDroppedMetadata(page, format, warnings);
        std::optional<Image> converted;
        if (sampleType_ && sampleType_ != page.info().sampleType) {
            range_ = range_ ? range_ : rangeOf(page);
            converted = convertSamples(page, *sampleType_, *range_, warnings);
        }
        if (const Image& samples = converted ? *converted : page;
            !undeveloped && isRoundedAsItIs(samples.info(), format) && spansFewSteps(samples)) {
            roundKeepingSums(converted ? *converted : converted.emplace(page));
        }
        destination_.storedType = sampleType_.value_or(page.info().sampleType); // Unless the format must fit it.
        failed_ = true;
        pages_->write(converted ? *converted : page, progress);
        failed_ = false;
        ++pagesWritten_;
    });
}

Warnings ImageWriter::commit(const Progress& progress) {
    return namingFile("write", destination_.file.path(), [&] {
        if (pagesWritten_ != destination_.pageCount) {
            throw Error(fmt::format("only {} of its {} pages were written", pagesWritten_, destination_.pageCount));
        }
        pages_->finish();
        destination_.file.commit(progress);
        std::set<std::string> seen;
        std::erase_if(destination_.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
        return destination_.warnings;
    });
}

Warnings writeImage(const Image& image, const std::filesystem::path& path, const SaveOptions& options,
                    const Progress& progress) {
    ImageWriter writer(path, 1, options);
    writer.write(image, progress);
    return writer.commit(progress);
}

void requireWritable(const std::filesystem::path& path, bool overwrite) {
    formatToWrite(path);
    // Only trying tells: permission bits say nothing of read-only mounts or of root.
    const AtomicFile probe(path, overwrite);
    requireNoNegative(path, overwrite);
}

} // namespace patchlab
