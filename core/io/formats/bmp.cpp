#include "core/io/bytes.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"

#include <array>
#include <cmath>

// Of the libraries that Debian has, stb reads no run lengths, and OpenCV's loads over a hundred others.

namespace patchlab {
namespace {

constexpr std::size_t bmpInfoAt = 14;
enum BmpCompression { Plain, RunsOfBytes, RunsOfNibbles, BitFields };

struct BmpHeader {
    std::int64_t width = 0;
    std::int64_t height = 0; ///< Negative if the top row comes first.
    int bits = 0;
    std::uint32_t compression = Plain;
    std::array<std::uint32_t, 4> masks{0xff0000, 0xff00, 0xff}; ///< Red, green, blue and alpha.
    std::optional<PixelDensity> density;
    std::string_view profile;
    std::vector<std::uint32_t> palette;

    [[nodiscard]] std::size_t stride() const { return (width * bits + 31) / 32 * 4; }
};

BmpHeader parseBmpHeader(std::string_view bytes) {
    const auto word = [&](std::size_t offset) { return static_cast<std::uint32_t>(numberAt(bytes, offset, 4)); };
    const std::size_t size = word(bmpInfoAt);
    const bool os2 = size == 12;
    BmpHeader header = os2 ? BmpHeader{word(18) & 0xffff, word(18) >> 16, static_cast<int>(word(22) >> 16)}
                           : BmpHeader{static_cast<std::int32_t>(word(18)), static_cast<std::int32_t>(word(22)),
                                       static_cast<int>(word(26) >> 16), word(30)};
    const std::array<std::vector<int>, 4> depths{{{1, 2, 4, 8, 16, 24, 32}, {8}, {4}, {16, 32}}};
    if (header.compression > BitFields || std::ranges::count(depths.at(header.compression), header.bits) == 0) {
        throw Error(fmt::format("BMP compression {} with {} bits is not supported", header.compression, header.bits));
    }
    if (header.compression == BitFields) {
        header.masks = {word(54), word(58), word(62), size >= 56 ? word(66) : 0};
    } else if (header.bits == 16) {
        header.masks = {0x7c00, 0x3e0, 0x1f};
    }
    if (!os2 && word(38) > 0 && word(42) > 0) {
        header.density = {word(38) * metresPerInch, word(42) * metresPerInch, true};
    }
    if (size >= 124 && slice(bytes, 70, 4) == "DEBM") {
        header.profile = slice(bytes, bmpInfoAt + word(126), word(130));
    }
    const std::size_t colours = header.bits > 8 ? 0 : 1U << header.bits;
    for (std::size_t at = bmpInfoAt + size; header.palette.size() < colours && at + 3 <= word(10); at += os2 ? 3 : 4) {
        header.palette.push_back(numberAt(bytes, at, 3));
    }
    header.palette.resize(colours);
    return header;
}

/// The number in `bits` bits, of which the lowest bytes and the highest parts of a byte come first.
std::uint32_t bmpPixel(std::string_view row, std::size_t x, int bits) {
    const std::uint64_t bytes = numberAt(row, x * bits / 8, (bits + 7) / 8);
    return bits < 8 ? bytes >> (8 - bits - x * bits % 8) & ((1U << bits) - 1) : bytes;
}

/// Calls `put(x, y, index)` for each pixel that the runs give. Those that they skip keep the first colour.
template <typename Put>
void followRuns(std::string_view runs, const BmpHeader& header, const Put& put) {
    enum Escape { EndOfRow, End, Jump };
    std::int64_t x = 0;
    for (std::int64_t y = 0, at = 0; y < std::abs(header.height); at += 2) {
        const auto count = static_cast<int>(numberAt(runs, at, 1));
        const auto code = static_cast<int>(numberAt(runs, at + 1, 1));
        if (count > 0 || code > Jump) {
            const int literalBytes = count > 0 ? 0 : (code * header.bits + 15) / 16 * 2;
            const std::string_view source = count > 0 ? runs.substr(at + 1, 1) : slice(runs, at + 2, literalBytes);
            for (int i = 0; i < (count > 0 ? count : code) && x < header.width; ++i) {
                put(x++, y, bmpPixel(source, count > 0 ? i % (8 / header.bits) : i, header.bits));
            }
            at += literalBytes;
        } else if (code == Jump) {
            x += static_cast<int>(numberAt(runs, at += 2, 1));
            y += static_cast<int>(numberAt(runs, at + 1, 1));
        } else {
            x = 0;
            y = code == End ? std::abs(header.height) : y + 1;
        }
    }
}

} // namespace

Image readBmp(std::string_view bytes, const Progress& progress) {
    const BmpHeader header = parseBmpHeader(bytes);
    const auto isGrey = [](std::uint32_t colour) { return colour == (colour & 0xff) * 0x10101; };
    const bool grey = header.bits == 8 && std::ranges::all_of(header.palette, isGrey);
    Raster raster(std::max<std::int64_t>(header.width, 0), std::abs(header.height),
                  grey ? 1 : (header.masks[3] != 0 ? 4 : 3), SampleType::UInt8);
    const auto put = [&](std::int64_t x, std::int64_t y, std::uint32_t pixel) {
        const std::uint64_t colour = header.bits <= 8 ? header.palette[pixel] : pixel;
        std::uint8_t* target = raster.row(static_cast<int>(header.height < 0 ? y : raster.height - 1 - y));
        for (int channel = 0; channel < raster.channels; ++channel) {
            const std::uint32_t mask = header.masks[channel];
            target[x * raster.channels + channel] = mask == 0 ? 0 : ((colour & mask) * 255 + mask / 2) / mask;
        }
    };
    const std::string_view pixels = bytes.substr(std::min<std::size_t>(numberAt(bytes, 10, 4), bytes.size()));
    const bool runs = header.compression == RunsOfBytes || header.compression == RunsOfNibbles;
    if (runs) {
        followRuns(pixels, header, [](auto...) {}); // Finds a truncation before any memory is touched.
    }
    for (int y = 0; y < raster.height; ++y) {
        progress.throwIfStopped();
        const std::string_view row = runs ? pixels : slice(pixels, header.stride() * y, header.stride());
        for (int x = 0; x < raster.width; ++x) {
            put(x, y, runs ? 0 : bmpPixel(row, x, header.bits));
        }
        progress.report(1.0 * y / raster.height);
    }
    if (runs) {
        followRuns(pixels, header, put);
    }
    raster.info.iccProfile.assign(header.profile.begin(), header.profile.end());
    raster.metadata.density = header.density;
    return raster.toImage(progress);
}

void writeBmp(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    const auto words = [](std::initializer_list<std::uint64_t> values) {
        return longTag({values.begin(), values.size()}).bytes;
    };
    PixelDensity density = densityOf(metadataOf(image)).value_or(PixelDensity{0, 0, true});
    if (!density.perInch) {
        destination.warnings.emplace_back("BMP has no place for the pixels' aspect ratio, which was dropped.");
        density = {0, 0};
    } else if (encoding.orientation >= 5) {
        std::swap(density.x, density.y);
    }
    // Other programs ignore a fourth byte unless a version 4 header gives it a mask.
    std::string extras =
        encoding.alpha ? words({0xff0000, 0xff00, 0xff, 0xff000000}) + "BGRs" + std::string(48, '\0') : "";
    const std::size_t infoSize = 40 + extras.size();
    for (std::uint64_t level = 0; encoding.channels() == 1 && level < 256; ++level) {
        extras += words({level * 0x10101});
    }
    const BmpHeader header{encoding.width, encoding.height, 8 * encoding.channels(),
                           encoding.alpha ? BitFields : Plain};
    const std::size_t pixelsAt = bmpInfoAt + 40 + extras.size();
    const std::size_t size = header.stride() * encoding.height;
    const auto perMetre = [](double perInch) {
        return static_cast<std::uint64_t>(std::llround(perInch / metresPerInch));
    };
    destination.file.append("BM" + words({pixelsAt + size, 0, pixelsAt, infoSize}) + numberBytes(header.width, 4) +
                            numberBytes(header.height, 4) + numberBytes(1, 2) + numberBytes(header.bits, 2) +
                            words({header.compression, size, perMetre(density.x), perMetre(density.y), 0, 0}) + extras);
    Encoding blueFirst = encoding;
    std::swap(blueFirst.sources[0], blueFirst.sources[encoding.channels() > 1 ? 2 : 0]);
    encodeRows(image, blueFirst, true, progress, [&](std::string& row) {
        row.resize(header.stride());
        destination.file.append(row);
    });
}

} // namespace patchlab
