#include "core/io/bytes.h"
#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/image_format.h"

#include <array>
#include <cmath>

namespace patchlab {

namespace {

// Offsets from the start of the file.
constexpr std::size_t bmpFileSizeAt = 2;
constexpr std::size_t bmpPixelsAt = 10;
constexpr std::size_t bmpHeaderSizeAt = 14;
constexpr std::size_t bmpCompressionAt = 30;
constexpr std::size_t bmpDensityAt = 38;
constexpr std::size_t bmpMasksAt = 54;

constexpr int bmpBitFields = 3;
constexpr int bmpVersion4Size = 108;
constexpr double metresPerInch = 0.0254;

struct BmpHeader {
    std::int64_t width = 0;
    std::int64_t height = 0; ///< Negative if the top row comes first.
    int bits = 0;
    std::array<std::uint32_t, 4> masks{}; ///< Red, green, blue and alpha, for 16 and 32 bits.
    std::optional<PixelDensity> density;
    std::string_view profile;
};

BmpHeader parseBmpHeader(std::string_view bytes) {
    const auto word = [&](std::size_t offset) { return static_cast<std::uint32_t>(numberAt(bytes, offset, 4)); };
    const std::uint32_t size = word(bmpHeaderSizeAt);
    if (size == 12) { // OS/2
        return {word(18) & 0xffff, word(18) >> 16, static_cast<int>(word(22) >> 16)};
    }
    BmpHeader header{static_cast<std::int32_t>(word(18)), static_cast<std::int32_t>(word(22)),
                     static_cast<int>(word(26) >> 16)};
    if (word(bmpCompressionAt) > bmpBitFields) {
        throw Error(fmt::format("BMP compression {} is not supported", word(bmpCompressionAt)));
    }
    if (word(bmpCompressionAt) == bmpBitFields) {
        header.masks = {word(bmpMasksAt), word(bmpMasksAt + 4), word(bmpMasksAt + 8),
                        size >= 56 ? word(bmpMasksAt + 12) : 0};
    } else if (header.bits == 16) {
        header.masks = {0x7c00, 0x3e0, 0x1f};
    } else {
        header.masks = {0xff0000, 0xff00, 0xff};
    }
    if (word(bmpDensityAt) > 0 && word(bmpDensityAt + 4) > 0) {
        header.density = {word(bmpDensityAt) * metresPerInch, word(bmpDensityAt + 4) * metresPerInch, true};
    }
    if (size >= 124 && slice(bytes, 70, 4) == "DEBM") {
        header.profile = slice(bytes, bmpHeaderSizeAt + word(126), word(130));
    }
    return header;
}

/// OpenImageIO ignores the masks of 32-bit files and takes their spare byte for alpha, and its 16-bit white is grey.
Image unpackBitFields(std::string_view bytes, const BmpHeader& header, const Progress& progress) {
    const auto width = static_cast<int>(header.width);
    const auto height = static_cast<int>(std::abs(header.height));
    const int size = header.bits / 8;
    const std::size_t stride = (header.width * size + 3) / 4 * 4;
    const std::string_view pixels = slice(bytes, numberAt(bytes, bmpPixelsAt, 4), stride * height);
    const bool alpha = header.masks[3] != 0;
    Image image(width, height, alpha ? 4 : 3, {SampleType::UInt8, 255, true, alpha});
    for (int y = 0; y < height; ++y) {
        progress.throwIfStopped();
        const std::string_view row = pixels.substr(stride * (header.height < 0 ? y : height - 1 - y));
        for (int channel = 0; channel < image.channels(); ++channel) {
            const std::uint32_t mask = header.masks.at(channel);
            for (int x = 0; x < width && mask != 0; ++x) {
                const std::uint64_t level = ((numberAt(row, x * size, size) & mask) * 255 + mask / 2) / mask;
                image.at(x, y, channel) = static_cast<float>(level);
            }
        }
        progress.report((y + 1.0) / height);
    }
    return image;
}

/// Other programs ignore the fourth byte unless a version 4 header gives it a mask.
void declareAlpha(std::string& bytes) {
    const std::size_t oldEnd = numberAt(bytes, bmpPixelsAt, 4);
    const std::size_t newEnd = bmpHeaderSizeAt + bmpVersion4Size;
    std::string fields =
        numberBytes(0xff0000, 4) + numberBytes(0xff00, 4) + numberBytes(0xff, 4) + numberBytes(0xff000000, 4) + "BGRs";
    fields.resize(newEnd - bmpMasksAt);
    bytes.replace(bmpMasksAt, oldEnd - bmpMasksAt, fields);
    bytes.replace(bmpFileSizeAt, 4, numberBytes(bytes.size(), 4));
    bytes.replace(bmpPixelsAt, 4, numberBytes(newEnd, 4));
    bytes.replace(bmpHeaderSizeAt, 4, numberBytes(bmpVersion4Size, 4));
    bytes.replace(bmpCompressionAt, 4, numberBytes(bmpBitFields, 4));
}

} // namespace

Image readBmp(const std::filesystem::path& path, const Progress& progress) {
    const std::string bytes = readFile(path, maxCompressedFileBytes);
    const BmpHeader header = parseBmpHeader(bytes);
    requireWithinLimits(std::max<std::int64_t>(header.width, 0), std::abs(header.height), 4);
    Image image = header.bits == 16 || header.bits == 32 ? unpackBitFields(bytes, header, progress)
                                                         : Decoder("bmp", path, bytes).read(0, progress);
    image.info().iccProfile.assign(header.profile.begin(), header.profile.end());
    image.info().metadata = std::make_shared<FileMetadata>(FileMetadata{.density = header.density});
    return image;
}

std::string encodeBmp(const Image& image, Warnings& warnings, const Progress& progress) {
    const Encoding encoding = fitEncoding(image, {.name = "BMP", .alpha = true}, warnings);
    auto density = densityOf(metadataOf(image));
    const bool hasDensity = density && density->perInch;
    warnOfDroppedMetadata(image, "BMP", {.density = hasDensity}, warnings);
    std::string bytes = encodePixels("bmp", image, encoding, progress);
    if (hasDensity) {
        if (encoding.orientation >= 5) {
            std::swap(density->x, density->y);
        }
        bytes.replace(bmpDensityAt, 8,
                      numberBytes(std::llround(density->x / metresPerInch), 4) +
                          numberBytes(std::llround(density->y / metresPerInch), 4));
    }
    if (encoding.alpha) {
        declareAlpha(bytes);
    }
    return bytes;
}

} // namespace patchlab
