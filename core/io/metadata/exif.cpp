#include "core/io/metadata/exif.h"

#include "core/io/bytes.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/metadata/tiff_description.h"
#include "core/support/parsing.h"

#include <fmt/format.h>
#include <tiff.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

namespace patchlab {

namespace {

/// Ranges of tags that point into the old file, or hold its picture once more.
constexpr std::array<std::tuple<int, int, std::string_view>, 4> unkeptTags{
    {{TIFFTAG_SUBIFD, TIFFTAG_SUBIFD, "Images attached to a page, such as a pyramid's levels, were dropped."},
     {33628, 33631, "The MetaMorph acquisition data was dropped."},
     {34412, 34412, "The Zeiss LSM acquisition data was dropped."},
     {37724, 37724, "Photoshop's layers still held the old picture, so they were dropped."}}};

/// Where the entries of an EXIF block's first directory lie.
struct ExifEntries {
    static constexpr std::size_t size = 12;

    explicit ExifEntries(std::string_view block)
        : order(block.starts_with("MM") ? std::endian::big : std::endian::little),
          begin(numberAt(block, 4, 4, order) + 2), end(begin + size * numberAt(block, begin - 2, 2, order)) {}

    std::endian order;
    std::size_t begin;
    std::size_t end; ///< The link to the thumbnail's directory is here.
};

/// Unlinks and blanks it, so that nothing else moves.
void removeThumbnail(std::string& block, const TiffDirectory& thumbnail) {
    block.replace(ExifEntries(block).end, 4, 4, '\0');
    for (const auto& [offsetTag, sizeTag] : {std::pair(TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT),
                                             std::pair(TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS)}) {
        const std::size_t offset = tagInteger(thumbnail, offsetTag, 0);
        const std::size_t size = tagInteger(thumbnail, sizeTag, 0);
        if (offset > ExifEntries(block).end && offset < block.size()) {
            block.replace(offset, size, offset + size < block.size() ? size : 0, '\0');
        }
    }
}

/// Returns false if the block has no entry to change.
bool setOrientation(std::string& block, int orientation) {
    const ExifEntries entries(block);
    for (std::size_t at = entries.begin; at < entries.end; at += ExifEntries::size) {
        if (numberAt(block, at, 2, entries.order) == TIFFTAG_ORIENTATION) {
            block.replace(at + 2, 10,
                          numberBytes(TIFF_SHORT, 2, entries.order) + numberBytes(1, 4, entries.order) +
                              numberBytes(orientation, 2, entries.order) + numberBytes(0, 2));
            return true;
        }
    }
    return false;
}

/// Tags that say how pixels are stored, or hold offsets into the old file.
bool isStorageTag(int id) {
    static const std::set<int> ids{
        TIFFTAG_OSUBFILETYPE,   TIFFTAG_IMAGEWIDTH,      TIFFTAG_IMAGELENGTH,   TIFFTAG_BITSPERSAMPLE,
        TIFFTAG_COMPRESSION,    TIFFTAG_PHOTOMETRIC,     TIFFTAG_THRESHHOLDING, TIFFTAG_FILLORDER,
        TIFFTAG_STRIPOFFSETS,   TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_ROWSPERSTRIP,  TIFFTAG_STRIPBYTECOUNTS,
        TIFFTAG_MINSAMPLEVALUE, TIFFTAG_MAXSAMPLEVALUE,  TIFFTAG_PLANARCONFIG,  TIFFTAG_FREEOFFSETS,
        TIFFTAG_FREEBYTECOUNTS, TIFFTAG_GROUP3OPTIONS,   TIFFTAG_GROUP4OPTIONS, TIFFTAG_PREDICTOR,
        TIFFTAG_JPEGTABLES,     TIFFTAG_MATTEING,        TIFFTAG_DATATYPE,      TIFFTAG_IMAGEDEPTH,
        TIFFTAG_TILEDEPTH,      TIFFTAG_ICCPROFILE};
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
    info.noData = parseWhole<double>(tagText(tags, TIFFTAG_GDAL_NODATA));
    for (const auto& [first, last, what] : unkeptTags) {
        if (tags.lower_bound(first) != tags.upper_bound(last)) {
            tags.erase(tags.lower_bound(first), tags.upper_bound(last));
            metadata.lostOnReading.emplace_back(what);
        }
    }
    // Another save makes an earlier one's lines untrue.
    std::string history = tagText(tags, imageHistoryTag);
    if (const std::size_t ours = std::min(history.find(recordStart), history.find(peakRecordingLine));
        ours != std::string::npos) {
        history.resize(ours);
        tags[imageHistoryTag] = history.empty() ? TiffTag() : textTag(history.substr(0, history.size() - 1));
    }
    if (metadata.xmp.empty()) {
        metadata.xmp = takeBytes(tags, TIFFTAG_XMLPACKET);
    }
    if (metadata.photoshop.empty()) {
        metadata.photoshop = takeBytes(tags, TIFFTAG_PHOTOSHOP);
    }
    std::erase_if(tags, [](const auto& entry) { return isStorageTag(entry.first) || entry.second.bytes.empty(); });
    metadata.tags = std::move(tags);
}

void adoptExif(std::string_view block, FileMetadata& metadata, ImageInfo& info) {
    if (block.starts_with("Exif")) {
        block.remove_prefix(std::min<std::size_t>(6, block.size()));
    }
    try {
        std::istringstream stream{std::string(block)};
        TiffParser parser(stream, true);
        adoptTags(parser.page(0), metadata, info);
        metadata.exif = block;
        if (parser.pageCount() > 1) {
            removeThumbnail(metadata.exif, parser.page(1));
            metadata.lostOnReading.emplace_back(thumbnailDropped);
        }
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

std::string exifBlock(const Image& image, const ImageFormat& format, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const bool turned = tagInteger(metadata.tags, TIFFTAG_ORIENTATION, 1) != image.info().orientation;
    if (std::string block = metadata.exif;
        !block.empty() && (!turned || setOrientation(block, image.info().orientation))) {
        return block;
    }
    TiffDirectory tags = descriptiveTags(image, warnings);
    if (std::erase_if(tags, [](const auto& entry) { return isTiffOnlyTag(entry.first); }) > 0) {
        warnings.push_back(fmt::format(
            "{} cannot hold TIFF's own tags, such as ImageJ's, GeoTIFF's or IPTC, so they were dropped.", format.name));
    }
    std::erase_if(tags, [](const auto& entry) { return isPagingTag(entry.first); });
    if (tags.empty() || (metadata.tags.empty() && image.info().orientation == 1 && format.holds(Holds::Density))) {
        return {};
    }
    return "II" + numberBytes(TIFF_VERSION_CLASSIC, 2) + numberBytes(8, 4) + serialiseDirectory(tags, 8, false);
}

std::optional<PixelDensity> densityOf(const FileMetadata& metadata) {
    if (metadata.density || !metadata.tiff) {
        return metadata.density;
    }
    const int unit = tagInteger(metadata.tags, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const double factor = unit == RESUNIT_CENTIMETER ? centimetresPerInch : 1;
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

void warnOfDroppedMetadata(const Image& image, const ImageFormat& format, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const auto warnIf = [&](unsigned place, bool present, std::string_view what) {
        if (present && !format.holds(place)) {
            warnings.push_back(fmt::format("{} has no place for {}, which was dropped.", format.name, what));
        }
    };
    const auto hasChunk = [&](std::initializer_list<std::string_view> types) {
        return std::ranges::any_of(metadata.pngChunks,
                                   [&](const PngChunk& chunk) { return std::ranges::count(types, chunk.type) > 0; });
    };
    const bool hasTags = std::ranges::any_of(metadata.tags, [](const auto& entry) {
        return !isResolutionTag(entry.first) && !isPagingTag(entry.first) && entry.first != TIFFTAG_ORIENTATION;
    });
    warnIf(Holds::Tags, !image.info().iccProfile.empty(), "the colour profile");
    warnIf(Holds::Tags, hasTags || !metadata.xmp.empty(), "the EXIF, XMP or TIFF metadata");
    warnIf(Holds::Density | Holds::Tags, densityOf(metadata).has_value(), "the pixel size");
    warnIf(Holds::Photoshop, !metadata.photoshop.empty(), "the IPTC and Photoshop data");
    warnIf(Holds::Comments, !metadata.jpegComments.empty(), "the JPEG comment");
    warnIf(Holds::JpegSegments, !metadata.jpegSegments.empty(), "what other programs keep in the JPEG");
    warnIf(Holds::PfmScale, metadata.pfmScale != 1, "the PFM's scale");
    warnIf(Holds::PngChunks, hasChunk({"gAMA", "cHRM", "cICP"}), "the gamma and chromaticity data");
    warnIf(Holds::PngChunks, hasChunk({"tEXt", "zTXt", "iTXt"}), "the PNG's text");
    warnIf(Holds::Cards, metadata.fits != nullptr, "the FITS header");
}

} // namespace patchlab
