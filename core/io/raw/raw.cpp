#include "core/io/raw/raw.h"

#include "core/image/planes.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/exif.h"
#include "core/io/metadata/sidecar.h"
#include "core/io/metadata/srgb.h"
#include "core/io/raw/clipping.h"
#include "core/io/raw/description.h"
#include "core/io/raw/dng.h"
#include "core/io/raw/dng_tags.h"
#include "core/io/raw/libraw.h"

#include <tiff.h>

#include <numeric>
#include <sstream>

namespace patchlab {
namespace {

/// Most RAW files are wrapped in a TIFF. Empty for the others.
TiffDirectory firstDirectoryOf(std::string_view file) {
    try {
        std::istringstream stream{std::string(file)};
        return TiffParser(stream, true).page(0);
    } catch (const Error&) {
        return {};
    }
}

Unpacked unpackAsStated(std::string_view file, const TiffDirectory& first, const Progress& progress) {
    try {
        return isConverted(first) ? unpackRaw(withoutCameraName(file), progress) : unpackRaw(file, progress);
    } catch (const Error&) {
        progress.throwIfStopped();
        if (hasFloatSamples(first)) {
            throw Error("this LibRaw cannot read its floating-point samples; develop it to a TIFF of floats first");
        }
        throw;
    }
}

Image readRaw(std::string_view bytes, const std::filesystem::path& path, const Progress& progress) {
    const TiffDirectory first = firstDirectoryOf(bytes);
    auto [sensor, raster, margins] = unpackAsStated(bytes, first, progress);
    const auto source = std::make_shared<RawSource>(RawSource{sensor, std::move(margins)});
    if (first.contains(TIFFTAG_DNGVERSION)) {
        adoptDngTags(first, *source, raster.metadata.lostOnReading);
    }
    describeShot(bytes, first, sensor, raster);
    adoptSidecar(path, raster.metadata);
    markClipped(raster, *source);
    raster.info.rgb = sensor.channels == 3;
    raster.info.alpha = false;
    raster.info.peak = static_cast<float>(source->sensor.white);
    raster.info.orientation = sensor.orientation;
    raster.info.mosaic = sensor.mosaic() && periodsOf(sensor.pattern) == std::array{2, 2};
    raster.metadata.raw = source;
    return raster.toImage(progress);
}

const RawSource& sourceOf(const Image& samples) {
    if (!isRaw(samples)) {
        throw Error("only what was read from a camera RAW file can be saved as a DNG");
    }
    return *metadataOf(samples).raw;
}

Image development(const Image& samples, const RawSource& source, const Progress& progress) {
    constexpr int smallestSide = 22;
    if (std::min(samples.width(), samples.height()) < smallestSide) {
        throw Error(fmt::format("LibRaw develops nothing smaller than {0}×{0} pixels", smallestSide));
    }
    std::string file;
    encodeDng(samples, source, {}, [&](std::string_view bytes) { file += bytes; }, progress);
    Raster picture(samples.width(), samples.height(), source.sensor.colours > 1 ? 3 : 1, SampleType::UInt16);
    developRaw(file, picture, progress);
    picture.metadata = metadataOf(samples);
    picture.metadata.raw = nullptr;
    picture.metadata.developed = true;
    markAsSrgb(picture.channels, picture.metadata, picture.info);
    picture.info.orientation = samples.info().orientation;
    if (source.frameTags.lower_bound(firstOpcodeList) != source.frameTags.end()) {
        picture.metadata.lostOnReading.emplace_back(
            "LibRaw does not apply the DNG's own lens corrections; save a DNG to keep them.");
    }
    return picture.toImage(progress);
}

} // namespace

std::unique_ptr<PageReader> openRaw(const std::filesystem::path& path) {
    return openWholeWith(
        path, [path](std::string_view bytes, const Progress& progress) { return readRaw(bytes, path, progress); });
}

void writeDng(const Image& image, const Encoding& /*encoding*/, Destination& to, const Progress& progress) {
    constexpr int previewSide = 512;
    const RawSource& source = sourceOf(image);
    DngExtras extras{descriptiveTags(image, to.warnings), developedSmall(image, previewSide, progress),
                     image.bounds() == Region{0, 0, source.sensor.width, source.sensor.height}};
    extras.tags[TIFFTAG_ORIENTATION] = shortTag(image.info().orientation);
    if (!to.record.empty()) {
        extras.tags[imageHistoryTag] = textTag(to.record);
    }
    if (const std::string& xmp = metadataOf(image).xmp; !xmp.empty()) {
        extras.tags[TIFFTAG_XMLPACKET] = {TiffType::Byte, xmp};
    }
    if (!extras.whole && source.frameTags.lower_bound(firstOpcodeList) != source.frameTags.end()) {
        to.warnings.emplace_back("The DNG's own corrections were for the whole picture, so they were dropped.");
    }
    if (source.sensor.colours == 4) {
        to.warnings.emplace_back(
            "Its mosaic has four colours, and many editors refuse such a DNG. A TIFF opens in all.");
    }
    encodeDng(image, source, extras, [&](std::string_view bytes) { to.file.append(bytes); }, progress);
}

bool isRaw(const Image& image) {
    return metadataOf(image).raw && metadataOf(image).raw->sensor.channels == image.channels();
}

Image developed(Image image, const Progress& progress) {
    return isRaw(image) ? development(image, sourceOf(image), progress) : std::move(image);
}

Image developedSmall(const Image& image, int side, const Progress& progress) {
    constexpr int leastSide = 48;
    RawSource source{.sensor = sourceOf(image).sensor, .colourTags = sourceOf(image).colourTags};
    const auto [rows, columns] = periodsOf(source.sensor.pattern);
    const int cell = std::lcm(2, std::lcm(rows, columns));
    const int factor =
        std::min(std::max(image.width(), image.height()) / side, std::min(image.width(), image.height()) / leastSide);
    if (factor < 2) {
        return development(image, source, progress);
    }
    // A smaller mosaic with the same pattern: each site is the mean of its like in a square of cells.
    Image small(image.width() / factor / cell * cell, image.height() / factor / cell * cell, image.channels(),
                image.info());
    const float share = 1 / static_cast<float>(factor * factor);
    for (int channel = 0; channel < image.channels(); ++channel) {
        for (int y = 0; y < small.height() * factor; ++y) {
            for (int x = 0; x < small.width() * factor; ++x) {
                small.at(x / cell / factor * cell + x % cell, y / cell / factor * cell + y % cell, channel) +=
                    share * image.at(x, y, channel);
            }
        }
    }
    return development(small, source, progress);
}

} // namespace patchlab
