#include "core/io/raw/dng_tags.h"

#include "core/io/bytes.h"
#include "core/io/raw/dng.h"

#include <opencv2/core.hpp>
#include <tiff.h>

namespace patchlab {
namespace {

constexpr int lastOpcodeList = 51022;
constexpr int lossyJpeg = 34892;

/// That of the samples, and not of a preview.
TiffDirectory mainDirectoryOf(const TiffDirectory& first) {
    std::vector<TiffDirectory> all =
        first.contains(TIFFTAG_SUBIFD) ? first.at(TIFFTAG_SUBIFD).children : std::vector<TiffDirectory>();
    all.insert(all.begin(), first);
    const auto main = std::ranges::find_if(
        all, [](const TiffDirectory& tags) { return tagInteger(tags, TIFFTAG_SUBFILETYPE, 0) == 0; });
    return main == all.end() ? TiffDirectory() : *main;
}

std::vector<double> numbersOf(const TiffDirectory& tags, int id) {
    std::vector<double> numbers(tags.contains(id) ? tags.at(id).count() : 0);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = tags.at(id).number(i);
    }
    return numbers;
}

std::array<int, 4> activeAreaOf(const TiffDirectory& main, const Sensor& sensor) {
    std::array area{0, 0, sensor.frameHeight, sensor.frameWidth};
    if (const std::vector<double> stated = numbersOf(main, TIFFTAG_ACTIVEAREA); stated.size() == area.size()) {
        std::ranges::transform(stated, area.begin(),
                               [](double edge) { return cv::saturate_cast<std::uint16_t>(edge); });
    }
    return area;
}

/// LibRaw cuts their fractions off, which tints the shadows of a phone's ten bits.
void adoptBlackLevels(const TiffDirectory& main, const std::array<int, 4>& area, Sensor& sensor, Warnings& lost) {
    const std::vector<double> levels = numbersOf(main, TIFFTAG_BLACKLEVEL);
    std::vector<double> periods = numbersOf(main, TIFFTAG_BLACKLEVELREPEATDIM);
    periods.resize(2, 1);
    const int rows = cv::saturate_cast<std::uint8_t>(periods[0]);
    const int columns = cv::saturate_cast<std::uint8_t>(periods[1]);
    double shift = 0;
    for (const int id : {TIFFTAG_BLACKLEVELDELTAH, TIFFTAG_BLACKLEVELDELTAV}) {
        const std::vector<double> deltas = numbersOf(main, id);
        shift += deltas.empty() ? 0 : cv::mean(deltas)[0];
        if (!deltas.empty() && std::ranges::max(deltas) - std::ranges::min(deltas) > 1) {
            lost.emplace_back("The DNG's black levels for single lines were replaced by their mean.");
        }
    }
    if (levels.empty() || std::ssize(levels) != std::ptrdiff_t{1} * rows * columns * sensor.channels ||
        Sensor::cellSide % rows + Sensor::cellSide % columns != 0 || sensor.top < area[0] || sensor.left < area[1] ||
        !std::ranges::all_of(levels, [&](double level) { return std::abs(level + shift) < sensor.white; })) {
        return;
    }
    for (int index = 0; index < Sensor::cellSide * Sensor::cellSide; ++index) {
        const auto [y, x] = std::div(index, Sensor::cellSide);
        const int place = (y + sensor.top - area[0]) % rows * columns + (x + sensor.left - area[1]) % columns;
        for (int channel = 0; channel < sensor.channels; ++channel) {
            sensor.blacks.at(channel)[y][x] = static_cast<float>(levels[place * sensor.channels + channel] + shift);
        }
    }
}

/// Those in the second list of a lossy file make its values linear, which LibRaw has done.
void dropPolynomials(TiffDirectory& frameTags) {
    constexpr std::uint64_t mapPolynomial = 8;
    constexpr std::size_t headerBytes = 16; // The number, version, flags and size of an opcode.
    const auto list = frameTags.find(firstOpcodeList + 1);
    if (list == frameTags.end()) {
        return;
    }
    const std::string_view bytes = list->second.bytes;
    std::string kept;
    int count = 0;
    for (std::size_t at = 4, size = 0; at + headerBytes <= bytes.size(); at += size) {
        size = headerBytes + numberAt(bytes, at + 12, 4, std::endian::big);
        if (numberAt(bytes, at, 4, std::endian::big) != mapPolynomial) {
            kept += slice(bytes, at, size);
            ++count;
        }
    }
    list->second.bytes = numberBytes(count, 4, std::endian::big) + kept;
    if (count == 0) {
        frameTags.erase(list);
    }
}

} // namespace

void adoptDngTags(const TiffDirectory& first, RawSource& source, Warnings& lost) {
    constexpr int timeCodes = 51043; // CinemaDNG's, up to the label of the camera.
    constexpr int cameraLabel = 51105;
    // Ranges that stay true of denoised samples. Digests, the noise profile, previews and private data do not.
    constexpr std::array<std::pair<int, int>, 12> ofColour{
        {{TIFFTAG_UNIQUECAMERAMODEL, TIFFTAG_LOCALIZEDCAMERAMODEL},
         {TIFFTAG_COLORMATRIX1, TIFFTAG_BASELINEEXPOSURE},
         {TIFFTAG_BASELINESHARPNESS, TIFFTAG_BASELINESHARPNESS},
         {TIFFTAG_LINEARRESPONSELIMIT, TIFFTAG_LENSINFO},
         {TIFFTAG_SHADOWSCALE, TIFFTAG_SHADOWSCALE},
         {TIFFTAG_CALIBRATIONILLUMINANT1, TIFFTAG_CALIBRATIONILLUMINANT2},
         {TIFFTAG_ASSHOTICCPROFILE, 50932},
         {50936, 50965},
         {50981, 50982},
         {timeCodes, cameraLabel},
         {51107, 51110},
         {TIFFTAG_DNGVERSION, TIFFTAG_DNGVERSION}}};
    constexpr int userCrop = 51125;
    constexpr int gainTableMap = 52525;
    constexpr std::array<std::pair<int, int>, 7> ofFrame{{{TIFFTAG_DEFAULTSCALE, TIFFTAG_DEFAULTCROPSIZE},
                                                          {TIFFTAG_BAYERGREENSPLIT, TIFFTAG_BAYERGREENSPLIT},
                                                          {TIFFTAG_CHROMABLURRADIUS, TIFFTAG_ANTIALIASSTRENGTH},
                                                          {TIFFTAG_BESTQUALITYSCALE, TIFFTAG_BESTQUALITYSCALE},
                                                          {firstOpcodeList, lastOpcodeList},
                                                          {userCrop, userCrop},
                                                          {gainTableMap, gainTableMap}}};
    const auto keep = [](const TiffDirectory& from, std::span<const std::pair<int, int>> ranges, TiffDirectory& kept) {
        for (const auto& [lowest, highest] : ranges) {
            kept.insert(from.lower_bound(lowest), from.upper_bound(highest));
        }
    };
    keep(first, ofColour, source.colourTags);
    if (tagInteger(first, TIFFTAG_DNGVERSION, 1) == 1 && first.at(TIFFTAG_DNGVERSION).bytes < std::string("\1\4")) {
        source.colourTags.erase(TIFFTAG_DNGVERSION);
    }
    // A cinema DNG's thumbnail sizes lie among those tags.
    source.colourTags.erase(source.colourTags.lower_bound(51089), source.colourTags.upper_bound(51091));
    const TiffDirectory main = mainDirectoryOf(first);
    keep(main, ofFrame, source.frameTags);
    if (main.contains(TIFFTAG_LINEARIZATIONTABLE) && source.frameTags.erase(firstOpcodeList) > 0) {
        lost.emplace_back(
            "The DNG's first list of opcodes was for values that were not yet linear, so it was dropped.");
    }
    const std::array<int, 4> area = activeAreaOf(main, source.sensor);
    if (!isConverted(first)) {
        source.activeArea = area;
    }
    if (hasFloatSamples(first)) {
        lost.emplace_back(
            "LibRaw cuts the DNG's floating-point samples to whole numbers, which loses its deepest shadows.");
    } else if (tagInteger(main, TIFFTAG_COMPRESSION, 0) == lossyJpeg) {
        dropPolynomials(source.frameTags);
    } else {
        adoptBlackLevels(main, area, source.sensor, lost);
    }
}

bool hasFloatSamples(const TiffDirectory& first) {
    return tagInteger(mainDirectoryOf(first), TIFFTAG_SAMPLEFORMAT, 0) == SAMPLEFORMAT_IEEEFP;
}

bool isConverted(const TiffDirectory& first) {
    return first.contains(TIFFTAG_DNGVERSION) && tagText(first, TIFFTAG_SOFTWARE) == converterName;
}

std::string withoutCameraName(std::string_view file) {
    constexpr std::size_t entryBytes = 12;
    std::string copy(file);
    const std::size_t directory = file.starts_with("II") ? numberAt(file, 4, 4) : 0;
    for (std::size_t index = 0; directory > 0 && index < numberAt(file, directory, 2); ++index) {
        const std::size_t entry = directory + 2 + index * entryBytes;
        const std::size_t size = numberAt(file, entry + 4, 4);
        if (const std::uint64_t id = numberAt(file, entry, 2);
            (id == TIFFTAG_MAKE || id == TIFFTAG_MODEL) && size > 0) {
            const std::size_t text = size > 4 ? numberAt(file, entry + 8, 4) : entry + 8;
            std::fill_n(copy.begin() + static_cast<std::ptrdiff_t>(text), slice(file, text, size - 1).size(), '-');
        }
    }
    return copy;
}

} // namespace patchlab
