#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/sample_types.h"
#include "core/io/image_format.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace patchlab {

namespace {

std::uint64_t nextPnmNumber(std::istream& header) {
    while ((header >> std::ws).peek() == '#') {
        header.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    std::uint64_t number = 0;
    if (!(header >> number)) {
        throw Error("its header is truncated or damaged");
    }
    return number;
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
    std::istringstream header(readFileStart(path, 1 << 16));
    header.imbue(std::locale::classic());
    const int kind = header.ignore().get();
    const std::uint64_t width = nextPnmNumber(header);
    requireWithinLimits(width, nextPnmNumber(header), 3);
    const bool hasMaximum = kind == '2' || kind == '3' || kind == '5' || kind == '6';
    const std::uint64_t maximum = hasMaximum ? nextPnmNumber(header) : 1;
    if (maximum < 1 || maximum > 65535) {
        throw Error(fmt::format("its maximum is {}, and must be from 1 to 65535", maximum));
    }

    Image image = Decoder("pnm", path).read(0, progress);
    if (hasMaximum && static_cast<float>(maximum) != image.info().peak) {
        // OpenImageIO stretches to the full range and rounds down, so rounding up restores each value.
        const double full = *image.info().peak;
        for (float& value : image.samples()) {
            value = static_cast<float>(std::ceil(value * static_cast<double>(maximum) / full));
        }
        image.info().peak = maximum;
    }
    return image;
}

// OpenImageIO 2.4 can write neither PFM nor a maximum such as 1000, and the format is only a line and the samples.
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
