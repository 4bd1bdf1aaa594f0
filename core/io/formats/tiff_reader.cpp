#include "core/io/formats/formats.h"
#include "core/io/formats/tiff_decoder.h"
#include "core/io/metadata/exif.h"
#include "core/io/metadata/page_axes.h"
#include "core/io/metadata/tiff_description.h"
#include "core/io/sample_types.h"
#include "core/support/parsing.h"

#include <tiffio.h>

#include <cmath>
#include <fstream>
#include <numeric>

namespace patchlab {
namespace {

int photometricOf(const TiffDirectory& tags) {
    const bool colour = tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1) >= 3;
    return tagInteger(tags, TIFFTAG_PHOTOMETRIC, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
}

bool holdsSensorData(const TiffDirectory& tags) {
    constexpr int linearRaw = 34892;
    return tags.contains(TIFFTAG_DNGVERSION) || photometricOf(tags) == PHOTOMETRIC_CFA ||
           photometricOf(tags) == linearRaw ||
           (tags.contains(TIFFTAG_SUBIFD) && std::ranges::any_of(tags.at(TIFFTAG_SUBIFD).children, holdsSensorData));
}

SampleType sampleTypeOf(int format, int bits) {
    const int width = format == SAMPLEFORMAT_UINT && bits <= 16 ? (bits + 7) / 8 * 8 : bits;
    for (int code = 0; code <= static_cast<int>(SampleType::Double); ++code) {
        if (const auto type = static_cast<SampleType>(code);
            bitsOf(type) == width && tiffSampleFormat(type) == format) {
            return type;
        }
    }
    throw Error(fmt::format("its samples ({} bits, TIFF sample format {}) are not supported", bits, format));
}

/// @throws Error for a page that cannot be read.
TiffLayout layoutOf(const TiffDirectory& tags) {
    const int photometric = photometricOf(tags);
    const int format = tagInteger(tags, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const int compression = tagInteger(tags, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    TiffLayout layout{.width = tagInteger(tags, TIFFTAG_IMAGEWIDTH, 0),
                      .height = tagInteger(tags, TIFFTAG_IMAGELENGTH, 0),
                      .channels = tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1),
                      .bits = tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1),
                      .planar = tagInteger(tags, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE,
                      .tileWidth = tagInteger(tags, TIFFTAG_TILEWIDTH, 0),
                      .tileHeight = tagInteger(tags, TIFFTAG_TILELENGTH, 0),
                      .compressed = compression != COMPRESSION_NONE};
    if (holdsSensorData(tags)) {
        throw Error(cameraRawCause);
    }
    requireWithinLimits(layout.width, layout.height, layout.channels);
    if (photometric >= PHOTOMETRIC_CIELAB && photometric <= PHOTOMETRIC_ITULAB) {
        throw Error("its colours are Lab, which is not supported; convert it to RGB first");
    }
    if (photometric > PHOTOMETRIC_YCBCR) {
        throw Error(fmt::format("its colour model (TIFF photometric {}) is not supported", photometric));
    }
    if (photometric == PHOTOMETRIC_SEPARATED && (tagInteger(tags, TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK ||
                                                 layout.channels < 4 || format != SAMPLEFORMAT_UINT)) {
        throw Error("its inks are not plain CMYK; convert it to RGB first");
    }
    if (tagInteger(tags, TIFFTAG_IMAGEDEPTH, 1) > 1) {
        throw Error("a volume within one page is not supported; save its slices as pages");
    }
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw Error(fmt::format("TIFF compression {} is not supported", compression));
    }
    layout.sampleType = sampleTypeOf(format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format, layout.bits);
    return layout;
}

/// The first channel that ExtraSamples calls alpha, and its kind.
std::optional<std::pair<int, int>> alphaOf(const TiffDirectory& tags, int channels) {
    if (!tags.contains(TIFFTAG_EXTRASAMPLES)) {
        const bool rgba = photometricOf(tags) == PHOTOMETRIC_RGB && channels == 4;
        return rgba ? std::optional(std::pair(3, EXTRASAMPLE_UNASSALPHA)) : std::nullopt;
    }
    const TiffTag& extras = tags.at(TIFFTAG_EXTRASAMPLES);
    for (int count = static_cast<int>(std::min<std::size_t>(extras.count(), channels)), i = 0; i < count; ++i) {
        if (const double kind = extras.number(i); kind > EXTRASAMPLE_UNSPECIFIED) {
            return std::pair(channels - count + i, static_cast<int>(std::min(kind, double{EXTRASAMPLE_UNASSALPHA})));
        }
    }
    return std::nullopt;
}

void moveToLast(Raster& raster, int channel) {
    const std::size_t pixelBytes = raster.sampleBytes * raster.channels;
    for (std::uint8_t* pixel = raster.row(0); pixel != raster.row(raster.height); pixel += pixelBytes) {
        std::rotate(pixel + raster.sampleBytes * channel, pixel + raster.sampleBytes * (channel + 1),
                    pixel + pixelBytes);
    }
}

using Palette = std::vector<std::array<std::uint8_t, 3>>;

/// Some programs store 8-bit colours where 16 bits belong.
Palette paletteOf(const TiffTag& map) {
    Palette palette(map.count() / 3);
    int largest = 0;
    for (std::size_t i = 0; i < map.count(); ++i) {
        largest = std::max(largest, static_cast<int>(std::fmin(map.number(i), 65535)));
    }
    for (std::size_t i = 0; i < 3 * palette.size(); ++i) {
        palette[i % palette.size()][i / palette.size()] =
            static_cast<int>(std::fmin(map.number(i), 65535)) >> (largest > 255 ? 8 : 0);
    }
    return palette;
}

/// A false-colour table changes little from one value to the next, where a reduced photograph's palette jumps about.
bool isFalseColour(const Palette& palette, std::span<const std::uint8_t> indices) {
    constexpr int largestMeanStep = 5; // In levels of 255. ImageJ's Fire and Spectrum take 2.
    const auto [lowest, highest] = std::ranges::minmax(indices);
    int steps = 0;
    for (int i = 3 * lowest; i < 3 * highest; ++i) {
        steps += std::abs(palette.at(i / 3 + 1)[i % 3] - palette.at(i / 3)[i % 3]);
    }
    return steps <= 3 * largestMeanStep * (highest - lowest);
}

/// The second of two channels is alpha.
Raster inPaletteColours(const Raster& indices, const Palette& palette) {
    Raster colours(indices.width, indices.height, indices.channels + 2, SampleType::UInt8);
    for (std::size_t i = 0; i < std::size_t{1} * indices.width * indices.height; ++i) {
        const std::uint8_t* pixel = indices.row(0) + i * indices.channels;
        std::copy_n(pixel + 1, indices.channels - 1,
                    std::ranges::copy(palette.at(*pixel), colours.row(0) + i * colours.channels).out);
    }
    return colours;
}

/// Says what the samples mean. Fewer than eight bits are scaled to fill them.
void interpret(Raster& raster, const TiffDirectory& tags, TiffLayout& layout) {
    ImageInfo& info = raster.info;
    if (layout.bits < 8) {
        for (std::uint8_t& value : std::span(raster.row(0), raster.row(raster.height))) {
            value = value * 255 / ((1 << layout.bits) - 1);
        }
        layout.bits = 8;
    } else if (layout.bits % 8 != 0) {
        info.peak = (1 << layout.bits) - 1;
    }
    if (const double white = tagNumber(tags, TIFFTAG_SMAXSAMPLEVALUE, 0);
        white > 0 && white <= std::numeric_limits<float>::max() &&
        (tagText(tags, TIFFTAG_SOFTWARE) == peakRecordingSoftware ||
         tagText(tags, imageHistoryTag).find(peakRecordingLine) != std::string::npos)) {
        info.peak = static_cast<float>(white);
    }
    raster.inks = photometricOf(tags) == PHOTOMETRIC_SEPARATED;
    info.rgb = photometricOf(tags) > PHOTOMETRIC_MINISBLACK && raster.channels >= 3;
    const auto alpha = alphaOf(tags, raster.channels);
    info.alpha = alpha && alpha->first >= (raster.inks ? 4 : (info.rgb ? 3 : 1));
    if (info.alpha && alpha->first + 1 < raster.channels) {
        moveToLast(raster, layout.alphaChannel = alpha->first);
    }
    info.rgb = info.rgb && !layout.compositeAsRgb;
    raster.premultiplied = info.alpha && alpha->second == EXTRASAMPLE_ASSOCALPHA;
    if (photometricOf(tags) == PHOTOMETRIC_MINISWHITE) {
        info.invertedFrom = minIsWhiteSum(info.sampleType, layout.bits);
    }
    if (tags.contains(TIFFTAG_ICCPROFILE)) {
        std::ranges::copy(tags.at(TIFFTAG_ICCPROFILE).bytes, std::back_inserter(info.iccProfile));
    }
    layout.channels = raster.inks ? (info.alpha ? 4 : 3) : raster.channels;
}

/// The directories that are no thumbnails or overviews of another.
std::vector<int> fullPagesOf(TiffParser& parser) {
    std::array<std::vector<int>, 2> fullAndReduced;
    for (int index = 0; index < parser.pageCount(); ++index) {
        fullAndReduced.at(tagInteger(parser.page(index), TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE)
            .push_back(index);
    }
    return fullAndReduced.at(fullAndReduced[0].empty() ? 1 : 0);
}

class TiffReader final : public PageReader {
public:
    explicit TiffReader(const std::filesystem::path& path)
        : name_(path.filename()), stream_(path, std::ios::binary), parser_(stream_), directories_(fullPagesOf(parser_)),
          pageCount_(static_cast<int>(directories_.size())) {
        if (holdsSensorData(parser_.page(0))) {
            throw Error(cameraRawCause);
        }
        const TiffDirectory first = parser_.page(directories_.front());
        firstNoData_ = tagText(first, TIFFTAG_GDAL_NODATA);
        const TiffLayout layout = layoutOf(first);
        hasImageJChannels_ = imageJCount(first, "channels") > 1;
        // A page that was copied out of a stack may still bear its description, but has no room for another plane.
        const double planeBytes = std::ceil(layout.bits / 8.0 * layout.width * layout.channels) * layout.height;
        const double room =
            (static_cast<double>(parser_.size()) - tagNumber(first, TIFFTAG_STRIPOFFSETS, INFINITY)) / planeBytes;
        if (const auto planes = static_cast<double>(claimedPlanes(first));
            parser_.pageCount() == 1 && !layout.compressed && planes > 1 && room >= 2 &&
            tagNumber(first, TIFFTAG_STRIPOFFSETS, 0) + planeBytes != static_cast<double>(parser_.offsetOf(0))) {
            if (planes > std::min<double>(room, maxImagePages)) {
                throw Error(
                    fmt::format("it is truncated, or its {} planes pass the limit of {}", planes, maxImagePages));
            }
            pageCount_ = static_cast<int>(planes);
            directories_.resize(pageCount_);
            std::iota(directories_.begin(), directories_.end(), 0);
            unlisted_ = first;
            std::erase_if(unlisted_, [](const auto& entry) {
                return entry.first == TIFFTAG_IMAGEDESCRIPTION || entry.first > TIFFTAG_SMAXSAMPLEVALUE;
            });
        }
        decoder_.emplace(path, parser_);
    }

    [[nodiscard]] int pageCount() const override { return pageCount_; }

    std::optional<StackAxes> axes() override {
        return describedAxes(parser_.page(directories_.front()), name_, directories_);
    }

    bool hasRecord(std::string_view record) override {
        return tagText(parser_.page(0), imageHistoryTag).find(record) != std::string::npos;
    }

    Image read(int page, const Progress& progress) override {
        page = directories_[page];
        const bool listed = page < parser_.pageCount();
        TiffDirectory tags = listed ? parser_.page(page) : unlisted_;
        TiffLayout layout = layoutOf(tags);
        layout.pageCount = pageCount_;
        layout.fileName = name_;
        // A hyperstack of colour pages has channels too, but ImageJ's colour pages have eight bits.
        layout.compositeAsRgb = photometricOf(tags) == PHOTOMETRIC_RGB && layout.bits > 8 && hasImageJChannels_;
        Raster raster(layout.width, layout.height, layout.channels, layout.sampleType);
        if (!firstNoData_.empty()) {
            tags.try_emplace(TIFFTAG_GDAL_NODATA, textTag(firstNoData_));
        }
        raster.info.noData = parseWhole<double>(tagText(tags, TIFFTAG_GDAL_NODATA));
        decoder_->decode(listed ? page : 0, listed ? 0 : page, raster, progress);
        if (photometricOf(tags) == PHOTOMETRIC_PALETTE && tags.contains(TIFFTAG_COLORMAP) && layout.channels <= 2) {
            const Palette palette = paletteOf(tags.at(TIFFTAG_COLORMAP));
            // The pages of a stack must agree, and one page's values may not show what the table is.
            layout.falseColour =
                layout.bits > 8 ||
                (layout.bits == 8 && layout.channels == 1 &&
                 isFalseColour(palette, pageCount_ > 1
                                            ? std::span(everyIndex)
                                            : std::span<const std::uint8_t>(raster.row(0), raster.row(raster.height))));
            if (!layout.falseColour) {
                layout.bits = 8;
                tags.erase(TIFFTAG_COLORMAP);
                raster = inPaletteColours(raster, palette);
            }
        }
        interpret(raster, tags, layout);
        raster.metadata.tiff = layout;
        if (parser_.byteOrder() == std::endian::big) {
            makeImageJTagsLittleEndian(tags);
        }
        adoptTags(std::move(tags), raster.metadata, raster.info);
        if (raster.info.noData && raster.info.invertedFrom) {
            raster.info.noData = *raster.info.invertedFrom - *raster.info.noData;
        }
        if (pageCount_ < parser_.pageCount()) {
            raster.metadata.lostOnReading.emplace_back(
                "Reduced copies of the picture, such as a thumbnail or overviews, were dropped.");
        }
        return raster.toImage(progress);
    }

private:
    static constexpr std::array<std::uint8_t, 2> everyIndex{0, 255};

    std::string name_;
    std::ifstream stream_;
    TiffParser parser_;
    std::string firstNoData_;      ///< Some writers tag only the first page of a stack.
    std::vector<int> directories_; ///< Of the pages.
    int pageCount_;
    bool hasImageJChannels_ = false;
    TiffDirectory unlisted_; ///< The tags of the planes that have no directory.
    std::optional<TiffDecoder> decoder_;
};

} // namespace

std::unique_ptr<PageReader> openTiff(const std::filesystem::path& path) {
    return std::make_unique<TiffReader>(path);
}

} // namespace patchlab
