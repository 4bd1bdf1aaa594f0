#include "core/io/raw/description.h"

#include "core/io/metadata/exif.h"

#include <fmt/format.h>
#include <opencv2/core.hpp>
#include <tiff.h>

namespace patchlab {
namespace {

/// LibRaw takes the make off the front of the model, and editors find their lens profiles by the whole name.
std::string fullModelIn(std::string_view file, const Sensor& sensor) {
    const std::string full = fmt::format("{} {}", sensor.make.data(), sensor.model.data());
    return file.find(full + '\0') == std::string_view::npos ? sensor.model.data() : full;
}

/// Where a CR3 or RAF file has a packet, it lies near the start.
std::string_view xmpIn(std::string_view file) {
    constexpr std::size_t nearStart = 1 << 20;
    constexpr std::string_view end = "</x:xmpmeta>";
    file = file.substr(0, nearStart);
    const std::size_t first = file.find("<x:xmpmeta");
    const std::size_t last = file.find(end, first);
    return last == std::string_view::npos ? std::string_view() : file.substr(first, last + end.size() - first);
}

void completeTags(std::string_view file, const Sensor& sensor, FileMetadata& metadata) {
    TiffDirectory& tags = metadata.tags;
    tags.try_emplace(TIFFTAG_MAKE, textTag(sensor.make.data()));
    if (!tags.contains(TIFFTAG_MODEL)) {
        tags[TIFFTAG_MODEL] = textTag(fullModelIn(file, sensor));
    }
    if (sensor.owner.front() != '\0') {
        tags.try_emplace(TIFFTAG_ARTIST, textTag(sensor.owner.data()));
    }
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
    for (const auto& [id, text] : {std::pair(EXIFTAG_LENSMODEL, sensor.lens),
                                   {EXIFTAG_DATETIMEORIGINAL, sensor.taken},
                                   {EXIFTAG_BODYSERIALNUMBER, sensor.serial},
                                   {EXIFTAG_LENSSERIALNUMBER, sensor.lensSerial}}) {
        if (text.front() != '\0') {
            exif.try_emplace(id, textTag(text.data()));
        }
    }
}

} // namespace

void describeShot(std::string_view file, TiffDirectory first, const Sensor& sensor, Raster& raster) {
    constexpr std::array kept{TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,    TIFFTAG_MODEL,
                              TIFFTAG_DATETIME,         TIFFTAG_ARTIST,  TIFFTAG_XMLPACKET,
                              TIFFTAG_COPYRIGHT,        TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
    FileMetadata& metadata = raster.metadata;
    const bool wrapped = !first.empty();
    std::erase_if(first, [&](const auto& entry) { return std::ranges::count(kept, entry.first) == 0; });
    adoptTags(std::move(first), metadata, raster.info);
    completeTags(file, sensor, metadata);
    metadata.xmp = wrapped ? metadata.xmp : std::string(xmpIn(file));
    for (const auto& [applies, sentence] : std::initializer_list<std::pair<bool, std::string>>{
             {!wrapped,
              "Of the EXIF in this kind of RAW file, only the camera, lens, owner, exposure and time are kept."},
             {sensor.located && !metadata.tags.contains(TIFFTAG_GPSIFD),
              "The GPS position cannot be taken from this kind of RAW file, so it was dropped."},
             {!sensor.knownColours,
              "LibRaw has no colour matrix for this camera, so the colours will be dull or wrong, "
              "and its levels are guessed. Convert the file to a DNG first."},
             {!sensor.knownBalance, "The camera stored no white balance, so one was guessed."},
             {sensor.frames > 1, fmt::format("Only the first of the file's {} frames is kept.", sensor.frames)}}) {
        if (applies) {
            metadata.lostOnReading.push_back(sentence);
        }
    }
}

} // namespace patchlab
