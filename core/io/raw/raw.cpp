#include "core/io/raw/raw.h"

#include "core/image/planes.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/exif.h"
#include "core/io/raw/dng.h"
#include "core/io/raw/libraw.h"

#include <tiff.h>

#include <numeric>
#include <sstream>

namespace patchlab {
namespace {

/// Most RAW files are wrapped in a TIFF, whose first directory describes the shot as in any photograph.
void adoptDescription(std::string_view file, RawSource& source, Raster& raster) {
    TiffDirectory first;
    try {
        std::istringstream stream{std::string(file)};
        first = TiffParser(stream, true).page(0);
    } catch (const Error&) {
        return; // What LibRaw has read serves instead.
    }
    if (first.contains(TIFFTAG_DNGVERSION)) {
        adoptDngTags(first, source, raster.metadata.lostOnReading);
    }
    constexpr std::array kept{TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,    TIFFTAG_MODEL,
                              TIFFTAG_DATETIME,         TIFFTAG_ARTIST,  TIFFTAG_XMLPACKET,
                              TIFFTAG_COPYRIGHT,        TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
    std::erase_if(first, [&](const auto& entry) { return std::ranges::count(kept, entry.first) == 0; });
    adoptTags(std::move(first), raster.metadata, raster.info);
}

void completeDescription(const Sensor& sensor, FileMetadata& metadata) {
    TiffDirectory& tags = metadata.tags;
    tags.try_emplace(TIFFTAG_MAKE, textTag(sensor.make.data()));
    tags.try_emplace(TIFFTAG_MODEL, textTag(sensor.model.data()));
    tags[TIFFTAG_EXIFIFD].children.resize(1);
    TiffDirectory& exif = tags[TIFFTAG_EXIFIFD].children.front();
    exif.try_emplace(EXIFTAG_EXIFVERSION, TiffTag{.bytes = "0230"});
    for (const auto& [id, value] : {std::pair(EXIFTAG_EXPOSURETIME, sensor.seconds),
                                    {EXIFTAG_FNUMBER, sensor.aperture},
                                    {EXIFTAG_FOCALLENGTH, sensor.focalLength},
                                    {EXIFTAG_ISOSPEEDRATINGS, sensor.iso}}) {
        if (value > 0 && value < 65536) {
            exif.try_emplace(id, id == EXIFTAG_ISOSPEEDRATINGS ? shortTag(cvRound(value)) : rationalTag(value));
        }
    }
    for (const auto& [id, text] :
         {std::pair(EXIFTAG_LENSMODEL, sensor.lens), {EXIFTAG_DATETIMEORIGINAL, sensor.taken}}) {
        if (text.front() != '\0') {
            exif.try_emplace(id, textTag(text.data()));
        }
    }
    if (sensor.located && !tags.contains(TIFFTAG_GPSIFD)) {
        metadata.lostOnReading.emplace_back(
            "The GPS position cannot be taken from this kind of RAW file, so it was dropped.");
    }
}

/// Many sensors clip a little below the level that is stated for them, where their highest values pile up.
void markClipped(const Raster& raster, RawSource& source) {
    constexpr double nearWhite = 0.75;
    constexpr int fewestPiled = 16;
    const std::span values(reinterpret_cast<const std::uint16_t*>(raster.row(0)),
                           raster.rowBytes() / 2 * raster.height);
    const int highest = std::ranges::max(values);
    const bool piled = highest > nearWhite * source.sensor.white && std::ranges::count(values, highest) >= fewestPiled;
    source.clip = piled ? std::min(highest, source.sensor.white) : source.sensor.white;
    source.clipped.resize(values.size());
    std::transform(values.begin(), values.end(), source.clipped.begin(),
                   [&](int value) { return value >= source.clip; });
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
    picture.info.orientation = samples.info().orientation;
    if (source.frameTags.lower_bound(firstOpcodeList) != source.frameTags.end()) {
        picture.metadata.lostOnReading.emplace_back(
            "LibRaw does not apply the DNG's own lens corrections; save a DNG to keep them.");
    }
    return picture.toImage(progress);
}

} // namespace

Image readRaw(std::string_view bytes, const Progress& progress) {
    auto [sensor, raster] = unpackRaw(bytes, progress);
    const auto source = std::make_shared<RawSource>(RawSource{sensor});
    adoptDescription(bytes, *source, raster);
    completeDescription(sensor, raster.metadata);
    markClipped(raster, *source);
    raster.info.rgb = sensor.channels == 3;
    raster.info.alpha = false;
    raster.info.peak = static_cast<float>(sensor.white);
    raster.info.orientation = sensor.orientation;
    raster.info.mosaic = sensor.mosaic() && periodsOf(sensor.pattern) == std::array{2, 2};
    raster.metadata.raw = source;
    return raster.toImage(progress);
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
