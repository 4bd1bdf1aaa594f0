#include "core/io/formats/exif.h"

#include "core/io/bytes.h"

#include <fmt/core.h>
#include <tiff.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

namespace patchlab {

namespace {

constexpr int zeissLsmTag = 34412;

/// Tags that say how pixels are stored, or hold offsets into the old file.
bool isStorageTag(int id) {
    static const std::set<int> ids{TIFFTAG_OSUBFILETYPE,    TIFFTAG_IMAGEWIDTH,     TIFFTAG_IMAGELENGTH,
                                   TIFFTAG_BITSPERSAMPLE,   TIFFTAG_COMPRESSION,    TIFFTAG_PHOTOMETRIC,
                                   TIFFTAG_THRESHHOLDING,   TIFFTAG_FILLORDER,      TIFFTAG_STRIPOFFSETS,
                                   TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_ROWSPERSTRIP,   TIFFTAG_STRIPBYTECOUNTS,
                                   TIFFTAG_MINSAMPLEVALUE,  TIFFTAG_MAXSAMPLEVALUE, TIFFTAG_PLANARCONFIG,
                                   TIFFTAG_FREEOFFSETS,     TIFFTAG_FREEBYTECOUNTS, TIFFTAG_GROUP3OPTIONS,
                                   TIFFTAG_GROUP4OPTIONS,   TIFFTAG_PREDICTOR,      TIFFTAG_JPEGTABLES,
                                   TIFFTAG_MATTEING,        TIFFTAG_DATATYPE,       TIFFTAG_IMAGEDEPTH,
                                   TIFFTAG_TILEDEPTH,       TIFFTAG_ICCPROFILE,     zeissLsmTag};
    // Tiles, inks and sample formats; then old-style JPEG and YCbCr.
    return ids.contains(id) || (id >= TIFFTAG_TILEWIDTH && id <= TIFFTAG_SMAXSAMPLEVALUE) ||
           (id >= TIFFTAG_JPEGPROC && id <= TIFFTAG_REFERENCEBLACKWHITE);
}

/// Tags that mean something only in a TIFF file: page numbers, lookup tables, IPTC, GeoTIFF's, ImageJ's...
bool isTiffOnlyTag(int id) {
    constexpr int firstWindowsTag = 40091;
    constexpr int lastWindowsTag = 40095;
    return id == TIFFTAG_COLORMAP || (id > TIFFTAG_COPYRIGHT && id != TIFFTAG_EXIFIFD && id != TIFFTAG_GPSIFD &&
                                      (id < firstWindowsTag || id > lastWindowsTag));
}

std::string takeBytes(TiffDirectory& tags, int id) {
    auto node = tags.extract(id);
    return node ? std::move(node.mapped().bytes) : std::string();
}

bool isResolutionTag(int id) {
    return id == TIFFTAG_XRESOLUTION || id == TIFFTAG_YRESOLUTION || id == TIFFTAG_RESOLUTIONUNIT;
}

bool isPagingTag(int id) {
    return id == TIFFTAG_SUBFILETYPE || id == TIFFTAG_PAGENUMBER;
}

} // namespace

void adoptTags(TiffDirectory tags, FileMetadata& metadata, ImageInfo& info) {
    const int orientation = tagInteger(tags, TIFFTAG_ORIENTATION, 1);
    info.orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
    if (tags.contains(zeissLsmTag)) {
        metadata.lostOnReading.emplace_back("The Zeiss LSM acquisition data was dropped.");
    }
    if (metadata.xmp.empty()) {
        metadata.xmp = takeBytes(tags, TIFFTAG_XMLPACKET);
    }
    if (metadata.photoshop.empty()) {
        metadata.photoshop = takeBytes(tags, TIFFTAG_PHOTOSHOP);
    }
    std::erase_if(tags, [](const auto& entry) { return isStorageTag(entry.first); });
    metadata.tags = std::move(tags);
}

void adoptExif(std::string_view block, FileMetadata& metadata, ImageInfo& info) {
    if (block.starts_with("Exif")) {
        block.remove_prefix(std::min<std::size_t>(6, block.size()));
    }
    try {
        std::istringstream stream{std::string(block)};
        adoptTags(TiffParser(stream, true).page(0), metadata, info);
        metadata.exif = block;
    } catch (const Error&) {
        metadata.lostOnReading.emplace_back("The EXIF data was damaged, so it was dropped.");
    }
}

TiffDirectory descriptiveTags(const Image& image, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    TiffDirectory tags = metadata.tags;
    if (image.info().orientation != 1 || tags.contains(TIFFTAG_ORIENTATION)) {
        tags[TIFFTAG_ORIENTATION] = shortTag(image.info().orientation);
    }
    if (metadata.density && !tags.contains(TIFFTAG_XRESOLUTION)) {
        tags[TIFFTAG_XRESOLUTION] = rationalTag(metadata.density->x);
        tags[TIFFTAG_YRESOLUTION] = rationalTag(metadata.density->y);
        tags[TIFFTAG_RESOLUTIONUNIT] = shortTag(metadata.density->perInch ? RESUNIT_INCH : RESUNIT_NONE);
    }
    if (tags.contains(TIFFTAG_EXIFIFD) && tags[TIFFTAG_EXIFIFD].children.at(0).erase(EXIFTAG_MAKERNOTE) > 0) {
        warnings.emplace_back("The camera's maker note cannot be moved to this file, so it was dropped.");
    }
    return tags;
}

std::string exifBlock(const Image& image, std::string_view format, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    if (!metadata.exif.empty() && tagInteger(metadata.tags, TIFFTAG_ORIENTATION, 1) == image.info().orientation) {
        return metadata.exif;
    }
    TiffDirectory tags = descriptiveTags(image, warnings);
    if (std::erase_if(tags, [](const auto& entry) { return isTiffOnlyTag(entry.first); }) > 0) {
        warnings.push_back(fmt::format(
            "{} cannot hold TIFF's own tags, such as ImageJ's, GeoTIFF's or IPTC, so they were dropped.", format));
    }
    std::erase_if(tags, [](const auto& entry) { return isPagingTag(entry.first); });
    if (metadata.tags.empty() && image.info().orientation == 1) {
        return {};
    }
    return "II" + numberBytes(TIFF_VERSION_CLASSIC, 2) + numberBytes(8, 4) + serialiseDirectory(tags, 8, false);
}

std::optional<PixelDensity> densityOf(const FileMetadata& metadata) {
    if (metadata.density || !metadata.tiff) {
        return metadata.density;
    }
    const int unit = tagInteger(metadata.tags, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const double factor = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
    const PixelDensity density{factor * tagNumber(metadata.tags, TIFFTAG_XRESOLUTION, 0),
                               factor * tagNumber(metadata.tags, TIFFTAG_YRESOLUTION, 0), unit != RESUNIT_NONE};
    const bool meaningful = density.x >= 1 && density.y >= 1 && (density.perInch || density.x != density.y);
    return meaningful && std::max(density.x, density.y) < 5e7 ? std::optional(density) : std::nullopt;
}

bool profileSuits(const Image& image, const Encoding& encoding, Warnings& warnings) {
    const auto& profile = image.info().iccProfile;
    if (profile.empty()) {
        return false;
    }
    constexpr std::size_t headerSize = 128;
    const std::string_view space = encoding.channels() >= 3 ? "RGB " : "GRAY";
    if (profile.size() > headerSize && std::equal(space.begin(), space.end(), profile.begin() + 16)) {
        return true;
    }
    warnings.emplace_back("The colour profile does not describe the channels saved, so it was dropped.");
    return false;
}

void warnOfDroppedMetadata(const Image& image, std::string_view format, const MetadataPlaces& places,
                           Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const auto warnIf = [&](bool dropped, std::string_view what) {
        if (dropped) {
            warnings.push_back(fmt::format("{} has no place for {}, which was dropped.", format, what));
        }
    };
    const auto hasChunk = [&](std::initializer_list<std::string_view> types) {
        return std::ranges::any_of(metadata.pngChunks,
                                   [&](const PngChunk& chunk) { return std::ranges::count(types, chunk.type) > 0; });
    };
    const bool hasTags = std::ranges::any_of(metadata.tags, [](const auto& entry) {
        return !isResolutionTag(entry.first) && !isPagingTag(entry.first) && entry.first != TIFFTAG_ORIENTATION;
    });
    warnIf(!places.profileAndTags && !image.info().iccProfile.empty(), "the colour profile");
    warnIf(!places.profileAndTags && (hasTags || !metadata.xmp.empty()), "the EXIF, XMP or TIFF metadata");
    warnIf(!places.density && densityOf(metadata), "the pixel size");
    warnIf(!places.photoshop && !metadata.photoshop.empty(), "the IPTC and Photoshop data");
    warnIf(!places.comments && !metadata.jpegComments.empty(), "the JPEG comment");
    warnIf(!places.pngChunks && hasChunk({"gAMA", "cHRM", "cICP"}), "the PNG's gamma and chromaticity data");
    warnIf(!places.pngChunks && hasChunk({"tEXt", "zTXt", "iTXt"}), "the PNG's text");
}

} // namespace patchlab
