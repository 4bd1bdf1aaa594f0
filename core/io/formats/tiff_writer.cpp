#include "core/io/formats/tiff_writer.h"

#include "core/io/bytes.h"
#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/sample_types.h"
#include "core/io/formats/tiff_description.h"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>

namespace patchlab {

namespace {

/// That of the file the image came from, as far as it still applies.
TiffLayout layoutFor(const Image& image, int pageCount) {
    const ImageInfo& info = image.info();
    TiffLayout layout = metadataOf(image).tiff.value_or(TiffLayout{});
    const bool sameSamples = layout.sampleType == info.sampleType && layout.channels == image.channels();
    const bool packed = sameSamples && layout.bits < 16 && info.peak == static_cast<float>((1 << layout.bits) - 1);
    layout.bits = packed ? layout.bits : bitsOf(info.sampleType);
    layout.minIsWhite = layout.minIsWhite && sameSamples && !info.rgb;
    layout.compositeAsRgb = layout.compositeAsRgb && layout.channels == image.channels();
    layout.planar = layout.planar && image.channels() > 1;
    if (layout.tileWidth % 16 != 0 || layout.tileHeight % 16 != 0 || layout.tileHeight == 0) {
        layout.tileWidth = 0;
    }
    layout.pageCount = pageCount;
    layout.width = image.width();
    layout.height = image.height();
    layout.channels = image.channels();
    layout.sampleType = info.sampleType;
    return layout;
}

TiffDirectory describePage(const Image& image, const TiffLayout& layout, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const ImageInfo& info = image.info();
    warnOfDroppedMetadata(
        image, "TIFF",
        {.profileAndTags = true,
         .density = true,
         .photoshop = true,
         .comments = metadata.jpegComments.size() == 1 && !metadata.tags.contains(TIFFTAG_IMAGEDESCRIPTION)},
        warnings);
    TiffDirectory tags = descriptiveTags(image, warnings);
    if (metadata.tiff) {
        dropStaleDescription(tags, *metadata.tiff, layout, warnings);
    }
    if (metadata.jpegComments.size() == 1) {
        tags.try_emplace(TIFFTAG_IMAGEDESCRIPTION, textTag(metadata.jpegComments.front()));
    }
    tags[TIFFTAG_ICCPROFILE] = {TiffType::Undefined, {info.iccProfile.begin(), info.iccProfile.end()}};
    tags[TIFFTAG_XMLPACKET] = {TiffType::Byte, metadata.xmp};
    tags[TIFFTAG_PHOTOSHOP] = {TiffType::Byte, metadata.photoshop};
    std::erase_if(tags, [](const auto& entry) { return entry.second.bytes.empty(); });

    const double impliedPeak = std::min(highestOf(info.sampleType), std::exp2(layout.bits) - 1);
    if (info.peak && (isFloatingPoint(info.sampleType) || *info.peak < static_cast<float>(impliedPeak))) {
        tags[TIFFTAG_SOFTWARE] = textTag(peakRecordingSoftware);
        TiffTag& peaks = tags[TIFFTAG_SMAXSAMPLEVALUE] = {TiffType::Double};
        for (int channel = 0; channel < image.channels(); ++channel) {
            peaks.bytes += numberBytes(std::bit_cast<std::uint64_t>(static_cast<double>(*info.peak)), 8);
        }
    }
    return tags;
}

/// Packs 16-bit samples into `bits` each, highest bit first.
std::string packBits(std::string_view samples, int bits) {
    std::string packed;
    std::uint32_t pending = 0;
    int count = 0;
    for (std::size_t at = 0; at < samples.size(); at += 2) {
        pending = pending << bits | numberAt(samples, at, 2);
        for (count += bits; count >= 8; count -= 8) {
            packed += static_cast<char>(pending >> (count - 8));
        }
    }
    return count > 0 ? packed + static_cast<char>(pending << (8 - count)) : packed;
}

std::string storedRow(const Image& image, const Encoding& encoding, int bits, int y) {
    std::string row = encodeRow(image, encoding, y);
    if (encoding.type == SampleType::Half) {
        return toHalfBytes(row);
    }
    return bits % 8 == 0 ? row : packBits(row, bits);
}

/// For all channels interleaved, or for one plane.
Encoding planeEncoding(Encoding encoding, const Image& image, const TiffLayout& layout, int plane) {
    if (layout.minIsWhite) {
        encoding.offset = minIsWhiteSum(image.info());
        encoding.scale = -1;
    }
    if (layout.planar) {
        encoding.sources = {plane};
        encoding.alpha = encoding.alpha && plane == image.channels() - 1;
    }
    return encoding;
}

} // namespace

TiffWriter::TiffWriter(std::filesystem::path path, int pageCount) : path_(std::move(path)), pageCount_(pageCount) {}

void TiffWriter::open(const Image& firstPage) {
    // Fewer programs read BigTIFF, so it is only for files that might pass 4 GB.
    const double bytesPerSample = bitsOf(firstPage.info().sampleType) / 8.0;
    bigTiff_ = static_cast<double>(firstPage.samples().size()) * bytesPerSample * pageCount_ > 3.5e9;
    forImageJ_ = isImageJ(metadataOf(firstPage).tags);
    file_.emplace(path_, bigTiff_ ? "wl8" : "wl");
}

void TiffWriter::setStorageTags(const Image& image, const TiffLayout& layout) {
    const auto set = [&](int id, auto... values) { file_->check(TIFFSetField(file_->handle(), id, values...) == 1); };
    const SampleType type = layout.sampleType;
    const bool rgb = image.info().rgb || layout.compositeAsRgb;
    set(TIFFTAG_IMAGEWIDTH, layout.width);
    set(TIFFTAG_IMAGELENGTH, layout.height);
    set(TIFFTAG_SAMPLESPERPIXEL, layout.channels);
    set(TIFFTAG_BITSPERSAMPLE, layout.bits);
    if (lowestOf(type) < 0) {
        set(TIFFTAG_SAMPLEFORMAT, isFloatingPoint(type) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT);
    }
    set(TIFFTAG_PHOTOMETRIC,
        rgb ? PHOTOMETRIC_RGB : (layout.minIsWhite ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK));
    set(TIFFTAG_PLANARCONFIG, layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    if (const int count = layout.channels - (rgb ? 3 : 1); count > 0) {
        std::vector<std::uint16_t> extras(count, EXTRASAMPLE_UNSPECIFIED);
        extras.back() = image.info().alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
        set(TIFFTAG_EXTRASAMPLES, count, extras.data());
    }
    // ImageJ would assume that uncompressed pages follow each other without a gap, so compress all but the packed
    // planes that OpenImageIO could not read back.
    if (!layout.planar || layout.bits % 8 == 0) {
        set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        set(TIFFTAG_ZIPQUALITY, 4);
    }
    // Many readers lack the predictor for floats, and ImageJ that for 16-bit colour.
    if (!isFloatingPoint(type) && (layout.bits == 8 || layout.bits == 16) && !forImageJ_) {
        set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    if (layout.tileWidth > 0) {
        set(TIFFTAG_TILEWIDTH, layout.tileWidth);
        set(TIFFTAG_TILELENGTH, layout.tileHeight);
    }
}

void TiffWriter::writePixels(const Image& image, const TiffLayout& layout, const Encoding& exact,
                             const Progress& progress) {
    constexpr tmsize_t stripBytes = 256 << 10;
    TIFF* file = file_->handle();
    const bool tiled = layout.tileWidth > 0;
    const tmsize_t blockStride = tiled ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
    file_->check(blockStride > 0);
    const int blockRows =
        tiled ? layout.tileHeight : static_cast<int>(std::clamp<tmsize_t>(stripBytes / blockStride, 1, layout.height));
    file_->check(tiled || TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, blockRows) == 1);

    const int planes = layout.planar ? layout.channels : 1;
    std::uint32_t index = 0;
    for (int plane = 0; plane < planes; ++plane) {
        const Encoding encoding = planeEncoding(exact, image, layout, plane);
        for (int top = 0; top < layout.height; top += blockRows) {
            progress.throwIfStopped();
            std::vector<std::string> rows;
            for (int y = top; y < std::min(top + blockRows, layout.height); ++y) {
                rows.push_back(storedRow(image, encoding, layout.bits, y));
            }
            for (std::size_t left = 0; left < rows.front().size(); left += blockStride) {
                std::string block(blockStride * (tiled ? blockRows : std::ssize(rows)), '\0');
                for (std::size_t y = 0; y < rows.size(); ++y) {
                    rows[y].copy(&block[y * blockStride], blockStride, left);
                }
                const auto writeBlock = tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
                file_->check(writeBlock(file, index++, block.data(), std::ssize(block)) >= 0);
            }
            progress.report((plane + static_cast<double>(top + rows.size()) / layout.height) / planes);
        }
    }
}

void TiffWriter::write(const Image& image, Warnings& warnings, const Progress& progress) {
    if (!file_) {
        open(image);
    }
    const TiffLayout layout = layoutFor(image, pageCount_);
    descriptions_.push_back(describePage(image, layout, warnings));
    if (!isFloatingPoint(layout.sampleType) &&
        std::ranges::any_of(image.samples(), [](float value) { return std::isnan(value); })) {
        warnings.emplace_back("Samples that are not a number were saved as zero.");
    }
    setStorageTags(image, layout);
    writePixels(image, layout, exactEncoding(image, warnings), progress);
    file_->check(TIFFWriteDirectory(file_->handle()) == 1);
}

/// Appends a fuller directory for each page and points the header to these, as libtiff does to change a tag.
void TiffWriter::finish() {
    file_->close();
    std::fstream stream(path_, std::ios::binary | std::ios::in | std::ios::out);
    TiffParser parser(stream);
    const std::uint64_t size = std::filesystem::file_size(path_);
    const std::uint64_t first = size + size % 2;
    std::string directories(size % 2, '\0');
    for (int page = 0; page < pageCount_; ++page) {
        TiffDirectory tags = parser.page(page);
        tags.merge(descriptions_.at(page));
        directories += serialiseDirectory(tags, size + directories.size(), bigTiff_, page == pageCount_ - 1);
    }
    const int offsetSize = bigTiff_ ? 8 : 4;
    stream.seekp(0, std::ios::end) << directories;
    stream.seekp(offsetSize) << numberBytes(first, offsetSize);
    stream.close();
    if (!stream) {
        throw Error(std::generic_category().message(errno));
    }
}

} // namespace patchlab
