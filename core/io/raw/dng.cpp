#include "core/io/raw/dng.h"

#include "core/io/bytes.h"

#include <opencv2/core.hpp>
#include <tiff.h>

// The tags follow Adobe's DNG specification 1.4.

namespace patchlab {
namespace {

constexpr int linearRaw = 34892;
constexpr int rowsPerStrip = 64;

TiffTag wholeNumbers(TiffType type, const std::vector<int>& values) {
    TiffTag tag{type};
    for (const int value : values) {
        tag.bytes += numberBytes(value, type == TiffType::Byte ? 1 : type == TiffType::Short ? 2 : 4);
    }
    return tag;
}

TiffTag fractions(int type, std::span<const double> values, int denominator = 1'000'000) {
    TiffTag tag{static_cast<TiffType>(type)};
    for (const double value : values) {
        tag.bytes += numberBytes(cv::saturate_cast<int>(value * denominator), 4) + numberBytes(denominator, 4);
    }
    return tag;
}

/// The samples as they are written.
struct Frame {
    Frame(const Image& samples, const RawSource& source, bool whole)
        : origin(samples.info().cropX, samples.info().cropY), active(0, 0, samples.width(), samples.height()),
          size(active.size()) {
        const Sensor& sensor = source.sensor;
        // The first list of opcodes works on the whole frame, and on the values as they are stored.
        const bool asStored = whole && source.frameTags.contains(firstOpcodeList);
        area = active;
        if (asStored || (whole && (!source.margins.empty() || source.activeArea))) {
            area = active += cv::Point(sensor.left, sensor.top);
            size = {sensor.frameWidth, sensor.frameHeight};
        }
        if (whole && source.activeArea) {
            const auto [top, left, bottom, right] = *source.activeArea;
            area |= cv::Rect(cv::Point(left, top), cv::Point(right, bottom)) & cv::Rect({}, size);
        }
        if (!asStored) {
            scale = 65535 / sensor.white;
            for (int channel = 0; channel < sensor.channels && sensor.channels > 1; ++channel) {
                pedestals.at(channel) = cvFloor(*std::ranges::min_element(sensor.blacks.at(channel).front()));
            }
        }
    }

    cv::Point origin; ///< Of the samples, in the sensor's active area.
    cv::Rect active;  ///< Where they lie.
    cv::Rect area;    ///< The active area that the file states. Patterns and crops start at its corner.
    cv::Size size;
    int scale = 1;
    std::array<int, 4> pedestals{}; ///< Taken off a linear file, whose black level LibRaw would not take off its white.

    /// At a place in `area`.
    template <typename Value>
    [[nodiscard]] Value at(const Sensor::Cell<Value>& cell, int x, int y) const {
        const cv::Point place = origin + area.tl() - active.tl() + cv::Point(x, y);
        const auto wrapped = [](int index) { return (index % Sensor::cellSide + Sensor::cellSide) % Sensor::cellSide; };
        return cell[wrapped(place.y)][wrapped(place.x)];
    }
};

TiffDirectory layoutTags(cv::Size size, int channels, int bits, int photometric, int stripRows, std::uint64_t start) {
    std::vector<std::uint64_t> offsets;
    std::vector<std::uint64_t> counts;
    for (int top = 0; top < size.height; top += stripRows) {
        offsets.push_back(start);
        start += counts.emplace_back(std::uint64_t{1} * std::min(stripRows, size.height - top) * size.width * channels *
                                     bits / 8);
    }
    return {{TIFFTAG_SUBFILETYPE, wholeNumbers(TiffType::Long, {bits == 8 ? FILETYPE_REDUCEDIMAGE : 0})},
            {TIFFTAG_IMAGEWIDTH, wholeNumbers(TiffType::Long, {size.width})},
            {TIFFTAG_IMAGELENGTH, wholeNumbers(TiffType::Long, {size.height})},
            {TIFFTAG_BITSPERSAMPLE, shortTag(bits, channels)},
            {TIFFTAG_COMPRESSION, shortTag(COMPRESSION_NONE)},
            {TIFFTAG_PHOTOMETRIC, shortTag(photometric)},
            {TIFFTAG_STRIPOFFSETS, longTag(offsets)},
            {TIFFTAG_SAMPLESPERPIXEL, shortTag(channels)},
            {TIFFTAG_ROWSPERSTRIP, wholeNumbers(TiffType::Long, {stripRows})},
            {TIFFTAG_STRIPBYTECOUNTS, longTag(counts)},
            {TIFFTAG_PLANARCONFIG, shortTag(PLANARCONFIG_CONTIG)}};
}

void addPattern(const Sensor& sensor, const Frame& frame, TiffDirectory& tags) {
    const auto [rows, columns] = periodsOf(sensor.pattern);
    std::vector<int> planes;
    for (const char name : std::span(sensor.colourNames).first(sensor.colours)) {
        planes.push_back(static_cast<int>(std::string_view("RGBCMYW").find(name == 'E' ? 'C' : name) % 7));
    }
    std::vector<int> pattern(std::size_t{1} * rows * columns);
    for (int i = 0; i < rows * columns; ++i) {
        pattern[i] = planes.at(frame.at(sensor.pattern, i % columns, i / columns));
    }
    tags[TIFFTAG_CFAREPEATPATTERNDIM] = wholeNumbers(TiffType::Short, {rows, columns});
    tags[TIFFTAG_CFAPATTERN] = wholeNumbers(TiffType::Byte, pattern);
    tags[TIFFTAG_CFAPLANECOLOR] = wholeNumbers(TiffType::Byte, planes);
    tags[TIFFTAG_CFALAYOUT] = shortTag(1);
}

void addBlackLevels(const Sensor& sensor, const Frame& frame, TiffDirectory& tags) {
    auto [rows, columns] = periodsOf(sensor.blacks.front());
    if (rows * columns > 1) { // darktable reads only the first value of a pattern that is one wide or one high.
        rows = std::max(2, rows);
        columns = std::max(2, columns);
        tags[TIFFTAG_BLACKLEVELREPEATDIM] = wholeNumbers(TiffType::Short, {rows, columns});
    }
    std::vector<double> blacks;
    for (int i = 0; i < rows * columns; ++i) {
        for (int channel = 0; channel < sensor.channels; ++channel) {
            const double black = frame.at(sensor.blacks.at(channel), i % columns, i / columns);
            blacks.push_back(frame.scale * std::max(0.0, black - frame.pedestals.at(channel)));
        }
    }
    // Some readers cut fractions off, so whole numbers are safer where the scale makes them exact enough.
    constexpr double exactEnough = 0.02; // Of the camera's own steps.
    std::vector<int> rounded(blacks.size());
    std::ranges::transform(blacks, rounded.begin(), [](double black) { return cvRound(black); });
    tags[TIFFTAG_BLACKLEVEL] =
        std::ranges::equal(blacks, rounded,
                           [&](double one, int other) { return std::abs(one - other) < exactEnough * frame.scale; })
            ? wholeNumbers(TiffType::Long, rounded)
            : fractions(TIFF_RATIONAL, blacks, 1000);
}

TiffDirectory frameTags(const RawSource& source, const Frame& frame, bool whole, std::uint64_t start) {
    const Sensor& sensor = source.sensor;
    // Readers take a frame in one strip most surely.
    TiffDirectory tags = layoutTags(frame.size, sensor.channels, 16, sensor.mosaic() ? PHOTOMETRIC_CFA : linearRaw,
                                    frame.size.height, start);
    if (sensor.mosaic()) {
        addPattern(sensor, frame, tags);
    }
    addBlackLevels(sensor, frame, tags);
    std::vector<int> whites(sensor.channels);
    std::ranges::transform(std::span(frame.pedestals).first(sensor.channels), whites.begin(),
                           [&](int pedestal) { return frame.scale * std::max(1, sensor.white - pedestal); });
    tags[TIFFTAG_WHITELEVEL] = wholeNumbers(TiffType::Long, whites);
    tags[TIFFTAG_ACTIVEAREA] =
        wholeNumbers(TiffType::Long, {frame.area.y, frame.area.x, frame.area.br().y, frame.area.br().x});
    tags[TIFFTAG_DEFAULTSCALE] =
        fractions(TIFF_RATIONAL, std::array{std::max(1.0, sensor.pixelAspect), std::max(1.0, 1 / sensor.pixelAspect)});
    const auto [x, y, width, height] =
        whole && sensor.crop[2] > 0 ? sensor.crop : std::array{0, 0, frame.active.width, frame.active.height};
    tags[TIFFTAG_DEFAULTCROPORIGIN] =
        wholeNumbers(TiffType::Long, {x + frame.active.x - frame.area.x, y + frame.active.y - frame.area.y});
    tags[TIFFTAG_DEFAULTCROPSIZE] = wholeNumbers(TiffType::Long, {width, height});
    for (const auto& [id, tag] : whole ? source.frameTags : TiffDirectory()) {
        tags[id] = tag;
    }
    return tags;
}

/// LibRaw has rules for some cameras' names, so a file that is only made to be developed has none.
TiffDirectory cameraTags(const RawSource& source, bool named) {
    const Sensor& sensor = source.sensor;
    TiffDirectory tags = source.colourTags;
    const bool newer = source.frameTags.lower_bound(firstOpcodeList) != source.frameTags.end();
    tags.try_emplace(TIFFTAG_DNGVERSION, wholeNumbers(TiffType::Byte, {1, 4, 0, 0}));
    tags[TIFFTAG_DNGBACKWARDVERSION] = wholeNumbers(TiffType::Byte, {1, newer ? 3 : 1, 0, 0});
    tags[TIFFTAG_MAKE] = textTag(named ? sensor.make.data() : converterName);
    tags[TIFFTAG_MODEL] = textTag(named ? sensor.model.data() : converterName);
    if (!source.activeArea) {
        tags[TIFFTAG_SOFTWARE] = textTag(converterName);
    }
    tags.try_emplace(TIFFTAG_UNIQUECAMERAMODEL, textTag(std::string(sensor.make.data()) + ' ' + sensor.model.data()));
    if (sensor.colours > 1 && !tags.contains(TIFFTAG_COLORMATRIX1)) {
        constexpr int d65 = 21;
        std::vector<double> matrix;
        for (const auto& row : std::span(sensor.fromXyz).first(sensor.colours)) {
            matrix.insert(matrix.end(), row.begin(), row.end());
        }
        tags[TIFFTAG_COLORMATRIX1] = fractions(TIFF_SRATIONAL, matrix);
        tags[TIFFTAG_CALIBRATIONILLUMINANT1] = shortTag(d65);
    }
    if (sensor.colours > 1 && !tags.contains(TIFFTAG_ASSHOTWHITEXY)) {
        tags.try_emplace(TIFFTAG_ASSHOTNEUTRAL,
                         fractions(TIFF_RATIONAL, std::span(sensor.neutral).first(sensor.colours)));
    }
    return tags;
}

/// A highlight that was clipped stays so, or editors would not know to rebuild it. One that a mask has filled does not.
std::string frameRow(const Image& samples, const RawSource& source, const Frame& frame, int row) {
    constexpr float stillBright = 0.9F;
    const Sensor& sensor = source.sensor;
    std::vector<std::uint16_t> values(
        std::size_t{1} * frame.size.width * sensor.channels,
        cv::saturate_cast<std::uint16_t>(static_cast<float>(frame.scale) * sensor.blacks[0][0][0]));
    const int y = row - frame.active.y;
    if (frame.size != frame.active.size() && !source.margins.empty()) {
        for (std::size_t x = 0, next = sensor.marginsAbove(row); x < values.size(); ++x) {
            if (!frame.active.contains(cv::Point(static_cast<int>(x), row))) {
                values[x] = cv::saturate_cast<std::uint16_t>(frame.scale * source.margins.at(next++));
            }
        }
    }
    const auto clip = static_cast<float>(sensor.white);
    for (int channel = 0; channel < sensor.channels && y >= 0 && y < samples.height(); ++channel) {
        const std::size_t first =
            (std::size_t{1} * (frame.origin.y + y) * sensor.width + frame.origin.x) * sensor.channels + channel;
        for (int x = 0; x < samples.width(); ++x) {
            const float value = samples.at(x, y, channel);
            const std::size_t place = first + std::size_t{1} * x * sensor.channels;
            const bool clipped = value > stillBright * clip && place < source.clipped.size() && source.clipped[place];
            values[(frame.active.x + x) * sensor.channels + channel] = cv::saturate_cast<std::uint16_t>(
                static_cast<float>(frame.scale) *
                ((clipped ? std::max(clip, value) : value) - static_cast<float>(frame.pedestals.at(channel))));
        }
    }
    return {reinterpret_cast<const char*>(values.data()), 2 * values.size()};
}

std::string previewBytes(const Image& preview) {
    std::string bytes;
    for (std::size_t i = 0; i < 3 * preview.pixelCount(); ++i) {
        bytes += static_cast<char>(
            cv::saturate_cast<std::uint8_t>(preview.plane(static_cast<int>(i % 3) % preview.channels())[i / 3] / 257));
    }
    return bytes + std::string(bytes.size() % 2, '\0');
}

} // namespace

void encodeDng(const Image& samples, const RawSource& source, const std::optional<DngExtras>& extras,
               const std::function<void(std::string_view)>& put, const Progress& progress) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::size_t headerBytes = 8;
    const bool whole = extras && extras->whole;
    const Frame frame(samples, source, whole);
    const std::string preview = extras ? previewBytes(extras->preview) : "";
    const auto directoryBefore = [&](std::uint64_t start) {
        TiffDirectory tags = frameTags(source, frame, whole, start + preview.size());
        if (extras) {
            TiffDirectory first = layoutTags({extras->preview.width(), extras->preview.height()}, 3, 8, PHOTOMETRIC_RGB,
                                             rowsPerStrip, start);
            first[TIFFTAG_SUBIFD].children = {std::move(tags)};
            first.insert(extras->tags.begin(), extras->tags.end());
            tags = std::move(first);
        }
        tags.merge(cameraTags(source, extras.has_value()));
        return serialiseDirectory(tags, headerBytes, false);
    };
    put("II" + numberBytes(TIFF_VERSION_CLASSIC, 2) + numberBytes(headerBytes, 4));
    put(directoryBefore(headerBytes + directoryBefore(0).size()));
    put(preview);
    for (int row = 0; row < frame.size.height; ++row) {
        progress.throwIfStopped();
        put(frameRow(samples, source, frame, row));
    }
}

} // namespace patchlab
