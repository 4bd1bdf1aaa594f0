#include "core/io/formats/tiff_writer.h"

#include "core/io/bytes.h"
#include "core/io/deflate.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/coordinates.h"
#include "core/io/metadata/exif.h"
#include "core/io/metadata/tiff_description.h"
#include "core/io/sample_types.h"
#include "core/support/parsing.h"

#include <tiff.h>

#include <utility>

namespace patchlab {

namespace {

constexpr std::size_t tiffHeaderBytes = 16;

int rowsPerBlock(const TiffLayout& layout) {
    constexpr std::int64_t stripBits = 8 * (256 << 10);
    const std::int64_t rowBits = std::int64_t{layout.width} * layout.bits * (layout.planar ? 1 : layout.channels);
    return layout.tileWidth > 0 ? layout.tileHeight
                                : static_cast<int>(std::clamp<std::int64_t>(stripBits / rowBits, 1, layout.height));
}

/// That of the file the image came from, as far as it still applies.
TiffLayout layoutFor(const Image& image, const Destination& to) {
    const ImageInfo& info = image.info();
    TiffLayout layout = metadataOf(image).tiff.value_or(TiffLayout{});
    const bool sameSamples = layout.sampleType == info.sampleType && layout.channels == image.channels();
    const bool packed = sameSamples && layout.bits < 16 && info.peak == static_cast<float>((1 << layout.bits) - 1);
    layout.bits = packed ? layout.bits : bitsOf(info.sampleType);
    layout.alphaChannel = info.alpha && layout.channels == image.channels() ? layout.alphaChannel : -1;
    layout.compositeAsRgb = layout.compositeAsRgb && layout.channels == image.channels();
    layout.falseColour = layout.falseColour && sameSamples;
    layout.planar = layout.planar && image.channels() > 1;
    if (layout.tileWidth % 16 != 0 || layout.tileHeight % 16 != 0 || layout.tileHeight == 0) {
        layout.tileWidth = 0;
    }
    layout.pageCount = to.pageCount;
    layout.fileName = to.file.path().filename();
    layout.width = image.width();
    layout.height = image.height();
    layout.channels = image.channels();
    layout.sampleType = info.sampleType;
    return layout;
}

/// The number that the stored values and the samples add up to, in a page that is written as min-is-white.
std::optional<double> inversionOf(const Image& image) {
    return image.info().rgb ? std::nullopt : image.info().invertedFrom;
}

std::optional<double> storedNoData(const Image& image) {
    const std::optional<double> noData = image.info().noData;
    return noData && inversionOf(image) ? *inversionOf(image) - *noData : noData;
}

void appendToHistory(TiffDirectory& tags, std::string_view line) {
    const std::string history = tagText(tags, imageHistoryTag);
    tags[imageHistoryTag] = textTag(fmt::format("{}{}{}", history, history.empty() ? "" : "\n", line));
}

TiffDirectory describePage(const Image& image, const TiffLayout& layout, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const ImageInfo& info = image.info();
    TiffDirectory tags = descriptiveTags(image, warnings);
    if (metadata.tiff) {
        renewDescription(tags, *metadata.tiff, layout, warnings);
    }
    cropGeoTags(tags, info.cropX, info.cropY);
    const std::optional<double> noData = storedNoData(image);
    if (noData && !(parseWhole<double>(tagText(tags, TIFFTAG_GDAL_NODATA)) == noData)) {
        tags[TIFFTAG_GDAL_NODATA] = textTag(fmt::to_string(*noData));
    }
    for (const std::string& comment : metadata.jpegComments) {
        if (!tags.try_emplace(TIFFTAG_IMAGEDESCRIPTION, textTag(comment)).second) {
            warnings.emplace_back("TIFF has one description, so a JPEG comment was dropped.");
        }
    }
    tags[TIFFTAG_ICCPROFILE] = {TiffType::Undefined, {info.iccProfile.begin(), info.iccProfile.end()}};
    tags[TIFFTAG_XMLPACKET] = {TiffType::Byte, metadata.xmp};
    tags[TIFFTAG_PHOTOSHOP] = {TiffType::Byte, metadata.photoshop};
    std::erase_if(tags, [](const auto& entry) { return entry.second.bytes.empty(); });

    const double impliedPeak = std::min(highestOf(info.sampleType), std::exp2(layout.bits) - 1);
    if (info.peak &&
        (isFloatingPoint(info.sampleType) ? !inversionOf(image) : *info.peak < static_cast<float>(impliedPeak))) {
        if (tags.try_emplace(TIFFTAG_SOFTWARE, textTag(peakRecordingSoftware));
            tagText(tags, TIFFTAG_SOFTWARE) != peakRecordingSoftware) {
            appendToHistory(tags, peakRecordingLine);
        }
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

/// No predictor is used: ImageJ misreads it with Deflate.
TiffDirectory storageTags(const Image& image, const TiffLayout& layout) {
    const auto number = [](std::uint64_t value) { return longTag({&value, 1}); };
    const bool rgb = image.info().rgb || layout.compositeAsRgb;
    const int grey = inversionOf(image) ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    TiffDirectory tags{
        {TIFFTAG_IMAGEWIDTH, number(layout.width)},
        {TIFFTAG_IMAGELENGTH, number(layout.height)},
        {TIFFTAG_SAMPLESPERPIXEL, shortTag(layout.channels)},
        {TIFFTAG_BITSPERSAMPLE, shortTag(layout.bits, layout.channels)},
        {TIFFTAG_SAMPLEFORMAT, shortTag(tiffSampleFormat(layout.sampleType), layout.channels)},
        {TIFFTAG_PHOTOMETRIC, shortTag(rgb ? PHOTOMETRIC_RGB : (layout.falseColour ? PHOTOMETRIC_PALETTE : grey))},
        {TIFFTAG_PLANARCONFIG, shortTag(layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG)},
        {TIFFTAG_COMPRESSION, shortTag(layout.compressed ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE)},
        {layout.tileWidth > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, number(rowsPerBlock(layout))}};
    if (const int count = layout.channels - (rgb ? 3 : 1); count > 0) {
        TiffTag& extras = tags[TIFFTAG_EXTRASAMPLES] = shortTag(EXTRASAMPLE_UNSPECIFIED, count);
        if (image.info().alpha) {
            extras.bytes.at(2 * (layout.alphaChannel < 0 ? count - 1 : layout.alphaChannel - (rgb ? 3 : 1))) =
                EXTRASAMPLE_UNASSALPHA;
        }
    }
    if (layout.tileWidth > 0) {
        tags[TIFFTAG_TILEWIDTH] = number(layout.tileWidth);
    }
    return tags;
}

/// For all channels interleaved, or for one plane.
Encoding planeEncoding(Encoding encoding, const Image& image, const TiffLayout& layout, int plane) {
    if (layout.alphaChannel >= 0) {
        std::rotate(encoding.sources.begin() + layout.alphaChannel, encoding.sources.end() - 1, encoding.sources.end());
    }
    if (inversionOf(image)) {
        encoding.noData = encoding.noData ? storedNoData(image) : std::nullopt;
        encoding.offset += *inversionOf(image);
        encoding.scale = -1;
        encoding.highest = std::min(highestOf(layout.sampleType),
                                    isFloatingPoint(layout.sampleType) ? INFINITY : std::exp2(layout.bits) - 1);
    }
    if (layout.planar) {
        encoding.sources = {encoding.sources.at(plane)};
    }
    return encoding;
}

} // namespace

TiffWriter::TiffWriter(Destination& destination, std::uint64_t classicBytes)
    : to_(destination), classicBytes_(classicBytes) {
    to_.file.append(std::string(tiffHeaderBytes, '\0'));
}

void TiffWriter::writePixels(const Image& image, const TiffLayout& layout, Page& page, const Progress& progress) {
    const Encoding exact = exactEncoding(image, to_.format, to_.warnings);
    const bool tiled = layout.tileWidth > 0;
    const int planes = layout.planar ? layout.channels : 1;
    const int blockRows = rowsPerBlock(layout);
    const std::size_t stride =
        (std::size_t{1} * (tiled ? layout.tileWidth : layout.width) * (layout.channels / planes) * layout.bits + 7) / 8;
    for (int plane = 0; plane < planes; ++plane) {
        std::vector<std::string> rows;
        int rowsLeft = layout.height;
        const auto put = [&](std::string& row) {
            rows.push_back(layout.bits % 8 == 0 ? std::move(row) : packBits(row, layout.bits));
            if (--rowsLeft > 0 && std::ssize(rows) < blockRows) {
                return;
            }
            for (std::size_t left = 0; left < rows.front().size(); left += stride) {
                std::string block(stride * (tiled ? blockRows : rows.size()), '\0');
                for (std::size_t y = 0; y < rows.size(); ++y) {
                    rows[y].copy(&block[y * stride], stride, left);
                }
                page.offsets.push_back(to_.file.size());
                to_.file.append(layout.compressed ? deflated(block) : block);
                page.sizes.push_back(to_.file.size() - page.offsets.back());
            }
            rows.clear();
        };
        encodeRows(image, planeEncoding(exact, image, layout, plane), false, progress.step(plane, planes), put);
    }
}

void TiffWriter::write(const Image& image, const Progress& progress) {
    TiffLayout layout = layoutFor(image, to_);
    const bool first = pages_.empty();
    const bool imageJ = isImageJ(metadataOf(image).tags);
    // ImageJ reads labels, overlays and packed samples only from plain files.
    compressed_ = first ? layout.compressed && !imageJ : compressed_;
    layout.compressed = compressed_ && layout.bits % 8 == 0;
    Page& page = pages_.emplace_back(Page{storageTags(image, layout)});
    page.tags.merge(describePage(image, layout, to_.warnings));
    if (first && !to_.record.empty()) {
        appendToHistory(page.tags, to_.record);
    }
    constexpr std::size_t directoryBytes = 512; // More than that of a later page.
    const std::size_t pageBytes = image.samples().size() * layout.bits / 8;
    if (const std::size_t listBytes = directoryBytes + pageBytes / 10'000;
        first && imageJ && layout.tileWidth == 0 && imageJCount(page.tags, "images") == to_.pageCount) {
        const std::size_t room = serialiseDirectory(page.tags, 0, false).size() + listBytes;
        listsFirstOnly_ =
            room + (pageBytes + listBytes) * to_.pageCount > classicBytes_ && pageBytes < classicBytes_ / 2;
        to_.file.append(std::string(listsFirstOnly_ ? room : 0, '\0'));
    }
    writePixels(image, layout, page, progress);
}

std::string TiffWriter::directory(Page& page, std::uint64_t position, bool bigTiff, bool last) {
    const bool tiled = page.tags.contains(TIFFTAG_TILEWIDTH);
    page.tags[tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS] = longTag(page.offsets, bigTiff);
    page.tags[tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS] = longTag(page.sizes, bigTiff);
    return serialiseDirectory(page.tags, position, bigTiff, last);
}

void TiffWriter::finish() {
    to_.file.append(std::string(to_.file.size() % 2, '\0'));
    const std::uint64_t start = listsFirstOnly_ ? tiffHeaderBytes : to_.file.size();
    pages_.resize(listsFirstOnly_ ? 1 : pages_.size());
    std::uint64_t classicEnd = start;
    for (Page& page : pages_) {
        classicEnd += directory(page, 0, false, false).size();
    }
    const bool bigTiff = classicEnd > classicBytes_;
    for (std::uint64_t at = start; Page & page : pages_) {
        const std::string bytes = directory(page, at, bigTiff, &page == &pages_.back());
        to_.file.writeAt(std::exchange(at, at + bytes.size()), bytes);
    }
    to_.file.writeAt(0, bigTiff ? "II" + numberBytes(TIFF_VERSION_BIG, 2) + numberBytes(8, 4) + numberBytes(start, 8)
                                : "II" + numberBytes(TIFF_VERSION_CLASSIC, 2) + numberBytes(start, 4));
}

std::unique_ptr<PageWriter> createTiff(Destination& destination) {
    return std::make_unique<TiffWriter>(destination);
}

} // namespace patchlab
