#include "core/io/bytes.h"
#include "core/io/formats/formats.h"
#include "core/io/raster.h"

#include <charconv>
#include <cmath>

// Netpbm's own library ends the process on an error, and the others rescale a maximum such as 1000.

namespace patchlab {
namespace {

void skipPnmSpace(std::string_view& rest) {
    while (!rest.empty() && std::string_view(" \t\r\n\v\f#").find(rest.front()) != std::string_view::npos) {
        rest.remove_prefix(rest.front() == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
    }
}

/// Plain PBM needs no spaces, so its numbers have one digit.
template <typename T>
T nextPnmValue(std::string_view& rest, std::size_t maxDigits = 64) {
    skipPnmSpace(rest);
    T value{};
    const std::string_view digits = rest.substr(0, maxDigits);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc()) {
        throwDamaged("a number is missing");
    }
    rest.remove_prefix(end - rest.data());
    return value;
}

std::string pnmHeader(char kind, const Encoding& encoding, const Destination& to) {
    const bool recorded = to.format.holds(Holds::Record) && !to.record.empty();
    return fmt::format("P{}\n{}{} {}\n", kind, recorded ? "# " + to.record + '\n' : "", encoding.width,
                       encoding.height);
}

} // namespace

Image readPnm(std::string_view bytes, const Progress& progress) {
    const char kind = bytes[1];
    const bool floats = kind == 'f' || kind == 'F';
    const bool bitmap = kind == '1' || kind == '4';
    bytes.remove_prefix(2);
    const auto width = nextPnmValue<std::uint64_t>(bytes);
    const auto height = nextPnmValue<std::uint64_t>(bytes);
    const double maximum = bitmap ? 255 : nextPnmValue<double>(bytes); // For floats, its sign is the byte order.
    if (!floats && !(maximum >= 1 && maximum <= 65535)) {
        throw Error(fmt::format("its maximum is {}, and must be from 1 to 65535", maximum));
    }
    Raster raster(width, height, kind == '3' || kind == '6' || kind == 'F' ? 3 : 1,
                  floats ? SampleType::Float : (maximum > 255 ? SampleType::UInt16 : SampleType::UInt8));
    if (floats) {
        raster.metadata.pfmScale = std::isnormal(maximum) ? std::abs(maximum) : 1;
    } else {
        raster.info.peak = maximum;
    }
    bytes.remove_prefix(slice(bytes, 0, 1).size());
    const int size = static_cast<int>(raster.sampleBytes);
    for (int y = 0; y < raster.height; ++y) {
        progress.throwIfStopped();
        const std::size_t storedBytes = kind <= '3' ? 0 : (bitmap ? (width + 7) / 8 : raster.rowBytes());
        std::string row(slice(bytes, 0, storedBytes));
        bytes.remove_prefix(storedBytes);
        swapBytes(row, floats && maximum < 0 ? 1 : size);
        std::string bits;
        if (bitmap) {
            bits.swap(row);
        }
        for (std::size_t x = 0; row.size() < raster.rowBytes(); ++x) {
            const int value =
                kind == '4' ? bits[x / 8] & 0x80 >> x % 8 : nextPnmValue<std::uint16_t>(bytes, bitmap ? 1 : 64);
            row += numberBytes(bitmap ? (value == 0 ? 255 : 0) : std::min(value, static_cast<int>(maximum)), size);
        }
        std::ranges::copy(row, raster.row(floats ? raster.height - 1 - y : y));
        progress.report(1.0 * y / raster.height);
    }
    if (skipPnmSpace(bytes); bytes.starts_with('P')) {
        throw Error("several images in one PNM file are not supported; save them as the pages of a TIFF");
    }
    return raster.toImage(progress);
}

void writePnm(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    const bool floats = encoding.type == SampleType::Float;
    const bool grey = encoding.channels() == 1;
    const char kind = floats ? (grey ? 'f' : 'F') : (grey ? '5' : '6');
    const double scale = metadataOf(image).pfmScale;
    destination.file.append(pnmHeader(kind, encoding, destination) +
                            (floats ? fmt::format(fmt::runtime(scale == std::round(scale) ? "{:.1f}" : "{}"), -scale)
                                    : std::to_string(std::lround(encoding.highest))) +
                            '\n');
    if (floats && image.info().peak) {
        destination.warnings.push_back(fmt::format("PFM cannot record that white is {:g}.", *image.info().peak));
    }
    encodeRows(image, encoding, floats, progress, [&](std::string& row) {
        swapBytes(row, encoding.type == SampleType::UInt16 ? 2 : 1);
        destination.file.append(row);
    });
}

void writePbm(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    destination.file.append(pnmHeader('4', encoding, destination));
    if (std::ranges::any_of(image.plane(0), [&](float value) { return value != 0 && value != image.info().peak; })) {
        destination.warnings.emplace_back("PBM holds only black and white, so the greys were lost.");
    }
    encodeRows(image, encoding, false, progress, [&](std::string& row) {
        std::string packed((row.size() + 7) / 8, '\0');
        for (std::size_t x = 0; x < row.size(); ++x) {
            const bool black = static_cast<std::uint8_t>(row[x]) < encoding.highest / 2;
            packed[x / 8] = static_cast<char>(packed[x / 8] | (black ? 0x80 >> x % 8 : 0));
        }
        destination.file.append(packed);
    });
}

} // namespace patchlab
