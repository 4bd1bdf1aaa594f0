#include "core/io/bytes.h"
#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/sample_types.h"
#include "core/io/image_format.h"

#include <exiv2/exiv2.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <mutex>
#include <utility>

namespace patchlab {

using namespace std::string_view_literals;

namespace {

constexpr auto pngSignature = "\x89PNG\r\n\x1a\n"sv;
constexpr auto xmpKeyword = "XML:com.adobe.xmp\0"sv;
constexpr auto peakKeyword = "PatchLab peak\0"sv;
constexpr double inchesPerMetre = 1 / 0.0254;

struct ChunkView {
    std::string_view type;
    std::string_view data;
    std::string_view whole;

    [[nodiscard]] bool isAnyOf(std::initializer_list<std::string_view> types) const {
        return std::ranges::count(types, type) > 0;
    }
    [[nodiscard]] bool isText() const { return isAnyOf({"tEXt", "zTXt", "iTXt"}); }
    /// EXIF as it was stored before PNG had a chunk for it, or XMP. Both may be compressed.
    [[nodiscard]] bool isEmbeddedMetadata() const {
        return isText() && (data.starts_with(xmpKeyword) || data.starts_with("Raw profile type exif") ||
                            data.starts_with("Raw profile type APP1") || data.starts_with("Raw profile type xmp"));
    }
};

std::vector<ChunkView> splitPng(std::string_view bytes) {
    std::vector<ChunkView> chunks;
    for (std::size_t at = pngSignature.size(); chunks.empty() || chunks.back().type != "IEND";) {
        const std::string_view whole = slice(bytes, at, numberAt(bytes, at, 4, std::endian::big) + 12);
        chunks.push_back({whole.substr(4, 4), whole.substr(8, whole.size() - 12), whole});
        at += whole.size();
    }
    return chunks;
}

std::uint32_t pngChecksum(std::string_view bytes) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; std::uint32_t& remainder : remainders) {
            remainder = byte++;
            for (int bit = 0; bit < 8; ++bit) {
                remainder = remainder >> 1 ^ (remainder % 2 == 1 ? 0xedb88320 : 0);
            }
        }
        return remainders;
    }();
    std::uint32_t crc = 0xffffffff;
    for (const char byte : bytes) {
        crc = crc >> 8 ^ table[static_cast<std::uint8_t>(crc ^ byte)];
    }
    return ~crc;
}

std::string chunkBytes(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    return numberBytes(data.size(), 4, std::endian::big) + body + numberBytes(pngChecksum(body), 4, std::endian::big);
}

/// Lets Exiv2 do the compressing and inflating, on a PNG that holds nothing but `chunks`.
template <typename Work>
void withExiv2(std::string_view chunks, const Work& work) {
    static std::mutex mutex; // Its XMP parser is not thread-safe.
    const std::scoped_lock lock(mutex);
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
    const std::string bytes = fmt::format("{}{}{}", pngSignature, chunks, chunkBytes("IEND", {}));
    const auto png = Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(bytes.data()), std::ssize(bytes));
    png->readMetadata();
    work(*png);
}

void adoptEmbeddedMetadata(std::string_view chunks, FileMetadata& metadata, ImageInfo& info) {
    try {
        withExiv2(chunks, [&](Exiv2::Image& png) {
            if (metadata.exif.empty() && !png.exifData().empty()) {
                Exiv2::Blob block;
                Exiv2::ExifParser::encode(block, Exiv2::littleEndian, png.exifData());
                adoptExif(std::string(block.begin(), block.end()), metadata, info);
            }
            if (const std::string& packet = std::as_const(png).xmpPacket(); !packet.empty()) {
                metadata.xmp = packet;
            }
        });
    } catch (const std::exception&) {
        metadata.lostOnReading.emplace_back("The EXIF or XMP data was damaged, so it was dropped.");
    }
}

void adoptChunk(const ChunkView& chunk, FileMetadata& metadata, ImageInfo& info) {
    if (chunk.type == "eXIf") {
        adoptExif(chunk.data, metadata, info);
    } else if (chunk.type == "pHYs" && chunk.data.size() == 9) {
        const bool metric = chunk.data[8] == 1;
        const auto density = [&](int offset) {
            return static_cast<double>(numberAt(chunk.data, offset, 4, std::endian::big)) /
                   (metric ? inchesPerMetre : 1);
        };
        metadata.density = {density(0), density(4), metric};
    } else if (chunk.type == "tEXt" && chunk.data.starts_with(peakKeyword)) {
        int peak = 0;
        std::from_chars(chunk.data.data() + peakKeyword.size(), chunk.data.data() + chunk.data.size(), peak);
        if (peak > 0 && static_cast<float>(peak) < *info.peak) {
            info.peak = peak;
        }
    } else if (chunk.isText() || chunk.isAnyOf({"gAMA", "cHRM", "sRGB", "cICP", "tIME", "sCAL", "oFFs"})) {
        metadata.pngChunks.push_back({std::string(chunk.type), std::string(chunk.data)});
    } else if (chunk.type == "iCCP" && info.iccProfile.empty()) {
        metadata.lostOnReading.emplace_back("The colour profile was damaged, so it was dropped.");
    }
}

std::string profileChunk(const ChunkView& header, const std::vector<std::uint8_t>& profile) {
    std::string compressed;
    withExiv2(header.whole, [&](Exiv2::Image& png) {
        Exiv2::DataBuf buffer(profile.data(), std::ssize(profile));
#if EXIV2_TEST_VERSION(0, 28, 0)
        png.setIccProfile(std::move(buffer), false);
#else
        png.setIccProfile(buffer, false);
#endif
        png.writeMetadata();
        const std::string bytes(reinterpret_cast<const char*>(png.io().mmap()), png.io().size());
        for (const ChunkView& chunk : splitPng(bytes)) {
            if (chunk.type == "iCCP") {
                compressed = chunk.data.substr(chunk.data.find('\0'));
            }
        }
    });
    // Exiv2 may leave the name empty, for which libpng discards the profile.
    return chunkBytes("iCCP", "ICC profile" + compressed);
}

std::string metadataChunks(const Image& image, const Encoding& encoding, const ChunkView& header, Warnings& warnings) {
    const FileMetadata& metadata = metadataOf(image);
    const bool hasProfile = profileSuits(image, encoding, warnings);
    std::string bytes = hasProfile ? profileChunk(header, image.info().iccProfile) : std::string();
    for (const PngChunk& chunk : metadata.pngChunks) {
        if (!hasProfile || chunk.type != "sRGB") {
            bytes += chunkBytes(chunk.type, chunk.data);
        }
    }
    for (const std::string& comment : metadata.jpegComments) {
        bytes += chunkBytes("tEXt", std::string("Comment\0"sv) + comment.substr(0, comment.find('\0')));
    }
    if (const auto density = densityOf(metadata)) {
        const double factor = density->perInch ? inchesPerMetre : 1;
        bytes += chunkBytes("pHYs", numberBytes(std::llround(density->x * factor), 4, std::endian::big) +
                                        numberBytes(std::llround(density->y * factor), 4, std::endian::big) +
                                        numberBytes(density->perInch ? 1 : 0, 1));
    }
    if (const std::string exif = exifBlock(image, "PNG", warnings); !exif.empty()) {
        bytes += chunkBytes("eXIf", exif);
    }
    if (!metadata.xmp.empty()) {
        bytes += chunkBytes("iTXt", std::string(xmpKeyword) + numberBytes(0, 4) + metadata.xmp);
    }
    if (encoding.highest < highestOf(encoding.type)) {
        bytes += chunkBytes("tEXt", fmt::format("{}{}", peakKeyword, std::lround(encoding.highest)));
        warnings.push_back(fmt::format("The values still run from 0 to {:g}, so other programs will show this {}-bit "
                                       "PNG too dark.",
                                       encoding.highest, bitsOf(encoding.type)));
    }
    return bytes;
}

} // namespace

Image readPng(const std::filesystem::path& path, const Progress& progress) {
    const std::string bytes = readFile(path, maxCompressedFileBytes);
    requireWithinLimits(numberAt(bytes, 16, 4, std::endian::big), numberAt(bytes, 20, 4, std::endian::big), 1);
    const std::vector<ChunkView> chunks = splitPng(bytes);
    for (const ChunkView& chunk : chunks) {
        // libpng would find this too, but would print its complaint.
        if (chunk.isAnyOf({"IHDR", "PLTE", "IDAT"}) &&
            !chunk.whole.ends_with(
                numberBytes(pngChecksum(chunk.whole.substr(4, 4 + chunk.data.size())), 4, std::endian::big))) {
            throw Error(fmt::format("the file is damaged (wrong checksum in {})", chunk.type));
        }
        if (chunk.type == "acTL" && numberAt(chunk.data, 0, 4, std::endian::big) > 1) {
            throw Error("animated PNG is not supported; save its frames as the pages of a TIFF");
        }
    }
    Image image = Decoder("png", path, bytes).read(0, progress);
    const auto fullRange = image.info().peak;

    auto metadata = std::make_shared<FileMetadata>();
    std::string embedded;
    for (const ChunkView& chunk : chunks) {
        if (chunk.isEmbeddedMetadata()) {
            embedded += chunk.whole;
        } else {
            adoptChunk(chunk, *metadata, image.info());
        }
    }
    if (!embedded.empty()) {
        adoptEmbeddedMetadata(std::string(chunks.front().whole) + embedded, *metadata, image.info());
    }
    // Another program may have brightened the picture and copied the text along.
    if (image.info().peak != fullRange && std::ranges::max(image.samples()) > image.info().peak) {
        image.info().peak = fullRange;
    }
    image.info().metadata = metadata;
    return image;
}

std::string encodePng(const Image& image, Warnings& warnings, const Progress& progress) {
    const Encoding encoding = fitEncoding(
        image, {.name = "PNG", .bits = 16, .alpha = true, .greyWithAlpha = true, .orientation = true}, warnings);
    warnOfDroppedMetadata(image, "PNG", {.profileAndTags = true, .density = true, .comments = true, .pngChunks = true},
                          warnings);
    const std::string bare = encodePixels("png", image, encoding, progress);
    const std::vector<ChunkView> chunks = splitPng(bare);
    std::string bytes = fmt::format("{}{}{}", pngSignature, chunks.front().whole,
                                    metadataChunks(image, encoding, chunks.front(), warnings));
    bytes.reserve(bytes.size() + bare.size());
    for (const ChunkView& chunk : chunks) {
        if (chunk.isAnyOf({"IDAT", "IEND"})) {
            bytes += chunk.whole;
        }
    }
    return bytes;
}

} // namespace patchlab
