#include "core/io/bytes.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/sample_types.h"
#include "core/io/image_format.h"

#include <algorithm>
#include <cmath>
#include <fstream>

// OpenImageIO 2.4 rescales these files, reads 16-bit samples off by one, fails on plain PBM without spaces and writes
// neither PFM nor a maximum such as 1000. As the format is only a line and the samples, it is not used here.

namespace patchlab {

namespace {

template <typename T>
T nextPnmValue(std::istream& stream) {
    while ((stream >> std::ws).peek() == '#') {
        stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    T value{};
    if (!(stream >> value)) {
        throw Error("the file is truncated or damaged");
    }
    return value;
}

struct PnmHeader {
    int width = 0;
    int height = 0;
    int channels = 1;
    int bits = 8; ///< 1, 8, 16, or 32 for floats.
    bool plain = false;
    std::endian order = std::endian::big;
    std::optional<float> peak;

    [[nodiscard]] std::size_t rowSamples() const { return static_cast<std::size_t>(width) * channels; }
    [[nodiscard]] std::size_t rowBytes() const { return (rowSamples() * bits + 7) / 8; }
};

PnmHeader readPnmHeader(std::istream& stream) {
    const int kind = stream.ignore().get();
    const int channels = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
    const auto width = nextPnmValue<std::uint64_t>(stream);
    const auto height = nextPnmValue<std::uint64_t>(stream);
    requireWithinLimits(width, height, channels);
    PnmHeader header{static_cast<int>(width), static_cast<int>(height), channels, 1, kind <= '3'};
    if (kind == 'f' || kind == 'F') {
        header.bits = 32;
        header.order = nextPnmValue<double>(stream) < 0 ? std::endian::little : std::endian::big;
    } else if (kind == '1' || kind == '4') {
        header.peak = 255;
    } else {
        const auto maximum = nextPnmValue<std::uint64_t>(stream);
        if (maximum < 1 || maximum > 65535) {
            throw Error(fmt::format("its maximum is {}, and must be from 1 to 65535", maximum));
        }
        header.bits = maximum > 255 ? 16 : 8;
        header.peak = maximum;
    }
    stream.ignore();
    return header;
}

float nextPlainSample(std::istream& stream, const PnmHeader& header) {
    if (header.bits == 1) {
        return nextPnmValue<char>(stream) == '0' ? 255 : 0;
    }
    return nextPnmValue<std::uint16_t>(stream);
}

float binarySample(std::string_view row, std::size_t index, const PnmHeader& header) {
    if (header.bits == 1) {
        return (row[index / 8] & 0x80 >> index % 8) == 0 ? 255 : 0;
    }
    const int size = header.bits / 8;
    const auto stored = static_cast<std::uint32_t>(numberAt(row, index * size, size, header.order));
    return header.bits == 32 ? std::bit_cast<float>(stored) : static_cast<float>(stored);
}

/// Eight pixels to the byte, with 1 for black.
std::string packPbmRow(std::string_view row, double white) {
    std::string packed((row.size() + 7) / 8, '\0');
    for (std::size_t x = 0; x < row.size(); ++x) {
        if (static_cast<std::uint8_t>(row[x]) < white / 2) {
            packed[x / 8] = static_cast<char>(packed[x / 8] | 0x80 >> x % 8);
        }
    }
    return packed;
}

Capabilities pnmCapabilities(std::string_view extension) {
    if (extension == ".pbm") {
        return {.name = "PBM", .colour = false};
    }
    if (extension == ".pgm") {
        return {.name = "PGM", .bits = 16, .colour = false};
    }
    if (extension == ".pfm") {
        return {.name = "PFM", .bits = 32};
    }
    return {.name = extension == ".ppm" ? "PPM" : "PNM", .bits = 16, .grey = extension != ".ppm"};
}

} // namespace

Image readPnm(const std::filesystem::path& path, const Progress& progress) {
    std::ifstream stream(path, std::ios::binary);
    stream.imbue(std::locale::classic());
    const PnmHeader header = readPnmHeader(stream);
    if (header.rowBytes() * header.height / (header.plain ? 2 : 1) > std::filesystem::file_size(path)) {
        throw Error("the file is truncated");
    }
    const bool floats = header.bits == 32;
    const SampleType integers = header.bits == 16 ? SampleType::UInt16 : SampleType::UInt8;
    Image image(header.width, header.height, header.channels,
                {floats ? SampleType::Float : integers, header.peak, header.channels == 3});
    std::string row(header.plain ? 0 : header.rowBytes(), '\0');
    for (int y = 0; y < header.height; ++y) {
        progress.throwIfStopped();
        if (!header.plain && !stream.read(row.data(), std::ssize(row))) {
            throw Error("the file is truncated");
        }
        std::size_t index = 0;
        for (int x = 0; x < header.width; ++x) {
            for (int channel = 0; channel < header.channels; ++channel) {
                image.at(x, floats ? header.height - 1 - y : y, channel) =
                    header.plain ? nextPlainSample(stream, header) : binarySample(row, index++, header);
            }
        }
        progress.report((y + 1.0) / header.height);
    }
    if ((stream >> std::ws).peek() == 'P') {
        throw Error("several images in one PNM file are not supported; save them as the pages of a TIFF");
    }
    return image;
}

void writePnm(const Image& image, std::string_view extension, AtomicFile& file, Warnings& warnings,
              const Progress& progress) {
    const Capabilities format = pnmCapabilities(extension);
    const Encoding encoding = fitEncoding(image, format, warnings);
    warnOfDroppedMetadata(image, format.name, {}, warnings);
    const bool grey = encoding.channels() == 1;
    const bool floats = encoding.type == SampleType::Float;
    const bool bitmap = extension == ".pbm";
    const std::string size = fmt::format("{} {}", encoding.width, encoding.height);
    if (bitmap) {
        file.append(fmt::format("P4\n{}\n", size));
        if (std::ranges::any_of(image.plane(0),
                                [&](float value) { return value != 0 && value != image.info().peak; })) {
            warnings.emplace_back("PBM holds only black and white, so the greys were lost.");
        }
    } else if (floats) {
        file.append(fmt::format("P{}\n{}\n-1.0\n", grey ? 'f' : 'F', size));
        if (image.info().peak) {
            warnings.push_back(fmt::format("PFM cannot record that white is {:g}.", *image.info().peak));
        }
    } else {
        file.append(fmt::format("P{}\n{}\n{}\n", grey ? 5 : 6, size, std::lround(encoding.highest)));
    }
    for (int y = 0; y < encoding.height; ++y) {
        progress.throwIfStopped();
        std::string row = encodeRow(image, encoding, floats ? encoding.height - 1 - y : y);
        if (encoding.type == SampleType::UInt16) {
            swapBytes(row, 2);
        }
        file.append(bitmap ? packPbmRow(row, encoding.highest) : row);
        progress.report((y + 1.0) / encoding.height);
    }
}

} // namespace patchlab
