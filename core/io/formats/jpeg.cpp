#include "core/io/bytes.h"
#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/image_format.h"

#include <algorithm>
#include <cmath>

namespace patchlab {

using namespace std::string_view_literals;

namespace {

enum JpegMarker { StartOfScan = 0xda, App0 = 0xe0, App1 = 0xe1, App2 = 0xe2, App13 = 0xed, Comment = 0xfe };

constexpr auto jfifPrefix = "JFIF\0"sv;
constexpr auto exifPrefix = "Exif\0\0"sv;
constexpr auto xmpPrefix = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr auto extendedXmpPrefix = "http://ns.adobe.com/xmp/extension/\0"sv;
constexpr auto profilePrefix = "ICC_PROFILE\0"sv;
constexpr auto photoshopPrefix = "Photoshop 3.0\0"sv;
constexpr auto multiPicturePrefix = "MPF\0"sv;
constexpr std::size_t maxSegmentBytes = 65533;
constexpr int maxJpegSide = 65500;

struct JpegSegment {
    int marker;
    std::string_view data;

    [[nodiscard]] bool is(int kind, std::string_view prefix) const {
        return marker == kind && data.starts_with(prefix);
    }
    [[nodiscard]] int numberAt(std::size_t offset, int size) const {
        return static_cast<int>(patchlab::numberAt(data, offset, size, std::endian::big));
    }
    /// Of the markers from C0 to CF, three are tables.
    [[nodiscard]] bool isFrame() const { return marker >> 4 == 0xc && (marker == 0xc0 || marker % 4 != 0); }
};

/// Up to the first scan, which comes last and runs to the end of the file.
std::vector<JpegSegment> splitJpeg(std::string_view bytes) {
    std::vector<JpegSegment> segments;
    for (std::size_t at = 2;;) {
        const auto marker = static_cast<int>(numberAt(bytes, at + 1, 1));
        if (bytes[at] != '\xff' || marker == 0xff || marker == 0) {
            ++at;
        } else if (marker == StartOfScan) {
            segments.push_back({marker, bytes.substr(at)});
            return segments;
        } else {
            const std::size_t size = numberAt(bytes, at + 2, 2, std::endian::big);
            segments.push_back({marker, slice(bytes, at + 4, size - 2)});
            at += 2 + size;
        }
    }
}

std::string segmentBytes(int marker, std::string_view prefix, std::string_view data = {}) {
    return fmt::format("\xff{}{}{}{}", static_cast<char>(marker),
                       numberBytes(2 + prefix.size() + data.size(), 2, std::endian::big), prefix, data);
}

void checkFrame(const JpegSegment& frame) {
    requireWithinLimits(frame.numberAt(3, 2), frame.numberAt(1, 2), frame.numberAt(5, 1));
    if (frame.numberAt(0, 1) != 8) {
        throw Error(fmt::format("{}-bit JPEG is not supported; convert it to a 16-bit TIFF", frame.numberAt(0, 1)));
    }
}

void adoptSegment(const JpegSegment& segment, FileMetadata& metadata, ImageInfo& info) {
    if (segment.is(App0, jfifPrefix) && segment.data.size() >= 12) {
        const int unit = segment.numberAt(7, 1);
        const double factor = unit == 2 ? 2.54 : 1;
        const PixelDensity density{factor * segment.numberAt(8, 2), factor * segment.numberAt(10, 2), unit != 0};
        if (density.x > 0 && density.y > 0 && (density.perInch || density.x != density.y)) {
            metadata.density = density;
        }
    } else if (segment.is(App1, exifPrefix) && metadata.exif.empty()) {
        adoptExif(segment.data, metadata, info);
    } else if (segment.is(App1, xmpPrefix)) {
        metadata.xmp = segment.data.substr(xmpPrefix.size());
    } else if (segment.is(App13, photoshopPrefix)) {
        metadata.photoshop += segment.data.substr(photoshopPrefix.size());
    } else if (segment.marker == Comment) {
        metadata.jpegComments.emplace_back(segment.data);
    } else if (segment.is(App1, extendedXmpPrefix) || segment.is(App2, multiPicturePrefix)) {
        metadata.lostOnReading.emplace_back("Extras embedded in the JPEG, such as a gain or depth map, were dropped.");
    } else if (segment.isFrame() && segment.numberAt(5, 1) == 4) {
        info.iccProfile.clear();
        metadata.lostOnReading.emplace_back("CMYK was converted to RGB without a colour profile.");
    }
}

std::string jfifSegment(const FileMetadata& metadata) {
    PixelDensity density = densityOf(metadata).value_or(PixelDensity{});
    if (std::max(density.x, density.y) > 65535) {
        density = {}; // Such a density comes from a microscope's TIFF, and the EXIF block has it.
    }
    return segmentBytes(App0, jfifPrefix,
                        "\x01\x01" + numberBytes(density.perInch ? 1 : 0, 1) +
                            numberBytes(std::lround(density.x), 2, std::endian::big) +
                            numberBytes(std::lround(density.y), 2, std::endian::big) + numberBytes(0, 2));
}

std::string metadataSegments(const Image& image, const Encoding& encoding, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    std::string bytes = jfifSegment(metadata);
    const auto add = [&](int marker, std::string_view prefix, std::string_view data, std::string_view what) {
        if (prefix.size() + data.size() > maxSegmentBytes) {
            warnings.push_back(fmt::format("The {} is too large for JPEG, so it was dropped.", what));
        } else if (!data.empty()) {
            bytes += segmentBytes(marker, prefix, data);
        }
    };
    add(App1, exifPrefix, exifBlock(image, "JPEG", warnings), "EXIF data");
    add(App1, xmpPrefix, metadata.xmp, "XMP data");
    if (profileSuits(image, encoding, warnings)) {
        const std::string profile(image.info().iccProfile.begin(), image.info().iccProfile.end());
        const std::size_t partSize = maxSegmentBytes - profilePrefix.size() - 2;
        const std::size_t parts = (profile.size() + partSize - 1) / partSize;
        for (std::size_t i = 0; i < parts; ++i) {
            // Beyond 255 parts the whole is offered, to be refused for its size.
            add(App2, std::string(profilePrefix) + numberBytes(i + 1, 1) + numberBytes(parts, 1),
                parts > 255 ? profile : profile.substr(i * partSize, partSize), "colour profile");
        }
    }
    add(App13, photoshopPrefix, metadata.photoshop, "IPTC and Photoshop data");
    for (const std::string& comment : metadata.jpegComments) {
        add(Comment, {}, comment, "comment");
    }
    return bytes;
}

} // namespace

Image readJpeg(const std::filesystem::path& path, const Progress& progress) {
    const std::string bytes = readFile(path, maxCompressedFileBytes);
    const std::vector<JpegSegment> segments = splitJpeg(bytes);
    // OpenImageIO gets no EXIF or XMP to parse: it has no use for them, and trusts their offsets.
    std::string bare = "\xff\xd8";
    for (const JpegSegment& segment : segments) {
        if (segment.isFrame()) {
            checkFrame(segment);
        }
        if (segment.marker == StartOfScan) {
            bare += segment.data;
        } else if (segment.marker != App1 && segment.marker != App13 && segment.marker != Comment) {
            bare += segmentBytes(segment.marker, segment.data);
        }
    }
    Image image = Decoder("jpeg", path, bare).read(0, progress);
    auto metadata = std::make_shared<FileMetadata>();
    for (const JpegSegment& segment : segments) {
        adoptSegment(segment, *metadata, image.info());
    }
    image.info().metadata = metadata;
    return image;
}

std::string encodeJpeg(const Image& image, int quality, Warnings& warnings, const Progress& progress) {
    // Beyond this, libjpeg would end the process.
    if (std::max(image.width(), image.height()) > maxJpegSide) {
        throw Error(fmt::format("JPEG cannot be wider or higher than {} pixels", maxJpegSide));
    }
    const Encoding encoding = fitEncoding(image, {.name = "JPEG", .orientation = true}, warnings);
    warnOfDroppedMetadata(image, "JPEG", {.profileAndTags = true, .density = true, .photoshop = true, .comments = true},
                          warnings);
    const std::string bare = encodePixels("jpeg", image, encoding, progress, quality);
    std::string bytes = "\xff\xd8" + metadataSegments(image, encoding, warnings);
    for (const JpegSegment& segment : splitJpeg(bare)) {
        if (segment.marker == StartOfScan) {
            bytes += segment.data;
        } else if (segment.marker < App0) {
            bytes += segmentBytes(segment.marker, segment.data);
        }
    }
    return bytes;
}

} // namespace patchlab
