#include "core/io/formats/tiff_reader.h"

#include "core/io/formats/exif.h"
#include "core/io/formats/libtiff_file.h"
#include "core/io/formats/sample_types.h"
#include "core/io/formats/tiff_description.h"
#include "core/io/image_format.h"
#include "core/support/error.h"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>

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

void requireSupportedColours(const TiffDirectory& tags) {
    const int photometric = photometricOf(tags);
    if (photometric >= PHOTOMETRIC_CIELAB && photometric <= PHOTOMETRIC_ITULAB) {
        throw Error("its colours are Lab, which is not supported; convert it to RGB first");
    }
    if (photometric > PHOTOMETRIC_YCBCR) {
        throw Error(fmt::format("its colour model (TIFF photometric {}) is not supported", photometric));
    }
    if (photometric == PHOTOMETRIC_SEPARATED &&
        (tagInteger(tags, TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK ||
         tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1) < 4 || tagInteger(tags, TIFFTAG_SAMPLEFORMAT, 1) != 1)) {
        throw Error("its inks are not plain CMYK; convert it to RGB first");
    }
}

bool isSupportedSample(int format, int bits) {
    switch (format) {
    case SAMPLEFORMAT_IEEEFP:
        return bits == 16 || bits == 32 || bits == 64;
    case SAMPLEFORMAT_INT:
        return bits == 8 || bits == 16 || bits == 32;
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
        return bits == 1 || bits == 32 || (bits >= 2 && bits <= 16 && bits % 2 == 0);
    default:
        return false;
    }
}

void requireSupported(const TiffDirectory& tags) {
    if (holdsSensorData(tags)) {
        throw Error(cameraRawCause);
    }
    const int channels = tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1);
    requireWithinLimits(tagInteger(tags, TIFFTAG_IMAGEWIDTH, 0), tagInteger(tags, TIFFTAG_IMAGELENGTH, 0), channels);
    requireWithinLimits(tagInteger(tags, TIFFTAG_TILEWIDTH, 1), tagInteger(tags, TIFFTAG_TILELENGTH, 1), channels);
    requireSupportedColours(tags);
    const int bits = tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1);
    const int format = tagInteger(tags, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (!isSupportedSample(format, bits)) {
        throw Error(fmt::format("its samples ({} bits, TIFF sample format {}) are not supported", bits, format));
    }
    if (tagInteger(tags, TIFFTAG_IMAGEDEPTH, 1) > 1) {
        throw Error("a volume within one page is not supported; save its slices as pages");
    }
    if (const int compression = tagInteger(tags, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        TIFFIsCODECConfigured(compression) == 0) {
        throw Error(fmt::format("TIFF compression {} is not supported", compression));
    }
}

/// What ExtraSamples says of the last channel. OpenImageIO takes any fourth channel for alpha.
int lastChannelKind(const TiffDirectory& tags) {
    if (!tags.contains(TIFFTAG_EXTRASAMPLES)) {
        const bool rgba = photometricOf(tags) == PHOTOMETRIC_RGB && tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1) == 4;
        return rgba ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    }
    const TiffTag& extras = tags.at(TIFFTAG_EXTRASAMPLES);
    const double kind = extras.number(extras.count() - 1);
    return kind == EXTRASAMPLE_UNSPECIFIED || kind == EXTRASAMPLE_ASSOCALPHA ? static_cast<int>(kind)
                                                                             : EXTRASAMPLE_UNASSALPHA;
}

/// OpenImageIO stretches 10, 12 and 14 bits to 16.
void restoreBitDepth(Image& image, int bits) {
    const auto peak = static_cast<float>((1 << bits) - 1);
    for (float& value : image.samples()) {
        value = static_cast<float>(std::round(value * static_cast<double>(peak) / 65535));
    }
    image.info().peak = peak;
}

/// OpenImageIO inverts samples of up to eight bits, alpha included, and no others.
void invertMinIsWhite(Image& image) {
    const ImageInfo& info = image.info();
    const float sum = minIsWhiteSum(info);
    for (int channel = 0; channel < image.channels(); ++channel) {
        const bool wanted = channel < image.pictureChannels();
        if (wanted != (info.sampleType == SampleType::UInt8)) {
            std::ranges::transform(image.plane(channel), image.plane(channel).begin(),
                                   [&](float value) { return sum - value; });
        }
    }
}

void divideByAlpha(Image& image) {
    const double opaque = image.info().peak.value_or(1);
    const bool integers = !isFloatingPoint(image.info().sampleType);
    const auto alpha = image.plane(image.channels() - 1);
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        const auto plane = image.plane(channel);
        for (std::size_t i = 0; i < plane.size(); ++i) {
            const double value = alpha[i] > 0 ? plane[i] * opaque / alpha[i] : plane[i];
            plane[i] = static_cast<float>(integers ? std::min(std::round(value), opaque) : value);
        }
    }
}

/// OpenImageIO's own conversion loses alpha.
Image inksToRgb(const Image& inks) {
    ImageInfo info = inks.info();
    info.iccProfile.clear();
    Image image(inks.width(), inks.height(), info.alpha ? 4 : 3, info);
    const double full = *info.peak;
    for (int channel = 0; channel < 3; ++channel) {
        std::ranges::transform(
            inks.plane(channel), inks.plane(3), image.plane(channel).begin(),
            [&](float ink, float key) { return static_cast<float>(std::round((full - ink) * (full - key) / full)); });
    }
    if (info.alpha) {
        std::ranges::copy(inks.plane(inks.channels() - 1), image.plane(3).begin());
    }
    return image;
}

void mendSamples(Image& image, const TiffDirectory& tags, FileMetadata& metadata) {
    ImageInfo& info = image.info();
    const int photometric = photometricOf(tags);
    const int bits = tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1);
    const bool inks = photometric == PHOTOMETRIC_SEPARATED && image.channels() >= 4;
    const bool grey = photometric <= PHOTOMETRIC_MINISBLACK || image.channels() < 3;
    info.rgb = !grey;
    info.alpha = image.channels() > (inks ? 4 : (grey ? 1 : 3)) && lastChannelKind(tags) != EXTRASAMPLE_UNSPECIFIED;
    if (info.sampleType == SampleType::UInt16 && bits < 16) {
        restoreBitDepth(image, bits);
    }
    if (const double white = tagNumber(tags, TIFFTAG_SMAXSAMPLEVALUE, 0);
        white > 0 && white <= std::numeric_limits<float>::max() &&
        tagText(tags, TIFFTAG_SOFTWARE) == peakRecordingSoftware) {
        info.peak = static_cast<float>(white);
    }
    if (photometric == PHOTOMETRIC_MINISWHITE) {
        invertMinIsWhite(image);
    }
    if (info.alpha && lastChannelKind(tags) == EXTRASAMPLE_ASSOCALPHA) {
        divideByAlpha(image);
    }
    const bool wideIntegers = bits == 32 && !isFloatingPoint(info.sampleType);
    if (info.sampleType == SampleType::Double ||
        (wideIntegers && std::ranges::any_of(image.samples(), [](float value) { return std::abs(value) > 0x1p24F; }))) {
        metadata.lostOnReading.emplace_back("The samples were held as 32-bit floats, which keep about seven digits.");
    }
    if (inks) {
        metadata.lostOnReading.emplace_back("CMYK was converted to RGB without a colour profile.");
        image = inksToRgb(image);
    }
}

} // namespace

TiffReader::TiffReader(const std::filesystem::path& path)
    : path_(path), stream_(path, std::ios::binary), parser_(stream_) {
    const TiffDirectory first = parser_.page(0);
    requireSupported(first);
    // ImageJ lists only the first page of a stack beyond 4 GB.
    const int images = imageJCount(first, "images");
    if (pageCount() == 1 && images > tagInteger(first, TIFFTAG_SAMPLESPERPIXEL, 1) &&
        tagNumber(first, TIFFTAG_STRIPBYTECOUNTS, 0) * images < static_cast<double>(std::filesystem::file_size(path)) &&
        first.contains(TIFFTAG_STRIPBYTECOUNTS) && first.at(TIFFTAG_STRIPBYTECOUNTS).count() == 1) {
        throw Error(
            fmt::format("it is an ImageJ stack of {} images that lists only the first; save it as OME-TIFF", images));
    }
}

Image TiffReader::decode(int page, const TiffDirectory& tags, const Progress& progress) {
    if (tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1) == 64) {
        return readTiffDoubles(path_, page, progress);
    }
    if (const bool inks = photometricOf(tags) == PHOTOMETRIC_SEPARATED; !decoder_ || inks != decodesInks_) {
        decoder_.emplace("tiff", path_, std::string_view(), inks);
        decodesInks_ = inks;
    }
    return decoder_->read(page, progress);
}

Image TiffReader::read(int page, const Progress& progress) {
    TiffDirectory tags = parser_.page(page);
    requireSupported(tags);
    Image image = decode(page, tags, progress);
    auto metadata = std::make_shared<FileMetadata>();
    mendSamples(image, tags, *metadata);

    ImageInfo& info = image.info();
    const int photometric = photometricOf(tags);
    const int bits = tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1);
    // A hyperstack of colour pages has channels too, but ImageJ's colour pages have eight bits.
    const bool composite = photometric == PHOTOMETRIC_RGB && bits > 8 && imageJCount(parser_.page(0), "channels") > 1;
    info.rgb = info.rgb && !composite;
    metadata->tiff = {.pageCount = pageCount(),
                      .width = image.width(),
                      .height = image.height(),
                      .channels = image.channels(),
                      .sampleType = info.sampleType,
                      .bits = info.sampleType == SampleType::UInt16 ? bits : bitsOf(info.sampleType),
                      .planar = tagInteger(tags, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE,
                      .tileWidth = tagInteger(tags, TIFFTAG_TILEWIDTH, 0),
                      .tileHeight = tagInteger(tags, TIFFTAG_TILELENGTH, 0),
                      .minIsWhite = photometric == PHOTOMETRIC_MINISWHITE,
                      .compositeAsRgb = composite};
    if (photometric == PHOTOMETRIC_PALETTE) {
        tags.erase(TIFFTAG_COLORMAP);
    }
    if (tags.contains(TIFFTAG_SUBIFD)) {
        metadata->lostOnReading.emplace_back("Images attached to a page, such as a pyramid's levels, were dropped.");
    }
    if (parser_.byteOrder() == std::endian::big) {
        makeImageJTagsLittleEndian(tags);
    }
    adoptTags(std::move(tags), *metadata, info);
    info.metadata = metadata;
    return image;
}

} // namespace patchlab
