#include "core/io/encoding.h"

#include "core/image/colours.h"
#include "core/image/orientation.h"
#include "core/io/metadata/file_metadata.h"
#include "core/io/sample_conversion.h"
#include "core/io/sample_types.h"
#include "core/support/parallel.h"

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace patchlab {

namespace {

/// Upright if the format cannot record an orientation, with the values as they are and no channels yet.
Encoding plainEncoding(const Image& image, SampleType type, const ImageFormat& format) {
    Encoding encoding{.width = image.width(),
                      .height = image.height(),
                      .type = type,
                      .offset = -image.info().offset,
                      .lowest = lowestOf(type),
                      .highest = highestOf(type)};
    if (const int turn = image.info().orientation; !format.holds(Holds::Tags) && turn > 1 && turn <= 8) {
        encoding.orientation = turn;
        if (orientationOf(turn).transposes) {
            std::swap(encoding.width, encoding.height);
        }
    }
    return encoding;
}

void fitChannels(const Image& image, const ImageFormat& format, Encoding& encoding, Warnings& warnings) {
    const int count = image.pictureChannels();
    encoding.alpha = image.info().alpha && format.holds(Holds::Alpha);
    if (count == 1) {
        encoding.sources.assign(
            format.holds(Holds::Grey) && (!encoding.alpha || format.holds(Holds::GreyWithAlpha)) ? 1 : 3, 0);
    } else if (format.holds(Holds::Colour)) {
        encoding.sources = {0, 1, count > 2 ? 2 : Encoding::black};
        if (count > 3) {
            warnings.push_back(
                fmt::format("{} cannot hold {} channels, so only the first three were saved.", format.name, count));
        } else if (!image.info().rgb) {
            warnings.push_back(fmt::format("{} cannot hold separate channels, so they became colours.", format.name));
        }
    } else {
        encoding.sources = {image.info().rgb ? Encoding::luma : 0};
        warnings.push_back(fmt::format("{} holds one channel, so only the {} was saved.", format.name,
                                       image.info().rgb ? "brightness" : "first"));
    }
    if (encoding.alpha) {
        encoding.sources.push_back(image.channels() - 1);
    } else if (image.info().alpha) {
        warnings.push_back(fmt::format("{} cannot hold alpha, so the transparency was dropped.", format.name));
    }
}

void fitIntegers(const Image& image, const ImageFormat& format, Encoding& encoding, Warnings& warnings) {
    const SampleType type = image.info().sampleType;
    const bool floats = isFloatingPoint(type);
    const std::optional<double> peak = knownPeak(image.info());
    const bool bytes = type == SampleType::UInt8 && image.info().offset == 0; // These fit any format as they are.
    const ValueRange range = bytes ? ValueRange() : rangeOf(image, {}, 3);
    const double low = range.low <= range.high ? range.low - image.info().offset : 0;
    const double high = range.low <= range.high ? range.high - image.info().offset : 0;
    const double ceiling = format.bits == 8 ? 255 : 65535;

    const bool negative = !floats && lowestOf(type) < 0 && low < 0;
    // Twelve bits of data in a 16-bit file would come out nearly black at eight.
    const bool dim = peak && *peak > ceiling && high > low && high < *peak / 8;
    const bool stretch = !peak || negative || dim || image.info().offset != 0;
    const bool keep = !stretch && *peak == std::round(*peak) && *peak <= ceiling &&
                      (format.bits == 8 ? *peak == 255 : *peak > 1 || !floats);

    encoding.lowest = 0;
    encoding.highest = keep ? *peak : ceiling;
    encoding.type = encoding.highest > 255 ? SampleType::UInt16 : SampleType::UInt8;
    encoding.alphaScale = encoding.highest / peak.value_or(1);
    const int bits = bitsOf(encoding.type);
    if (stretch) {
        const Scaling scaling = stretching(low, high, ceiling);
        encoding.offset = scaling.offset;
        encoding.scale = scaling.scale;
        warnings.push_back(fmt::format("{} cannot hold these samples, so the values from {:g} to {:g} were stretched "
                                       "to fill {} bits.",
                                       format.name, low + image.info().offset, high + image.info().offset, bits));
    } else if (!keep) {
        encoding.scale = ceiling / *peak;
        if (!metadataOf(image).developed) {
            warnings.push_back(
                fmt::format("{} cannot hold these samples, so the range 0 to {:g} was scaled to {} bits.", format.name,
                            *peak, bits));
        }
    } else if (floats) {
        warnings.push_back(
            fmt::format("{} cannot hold floats, so they were rounded and clipped to {} bits.", format.name, bits));
    } else if (lowestOf(type) < 0) {
        warnings.push_back(fmt::format("{} cannot hold signed samples, so they were saved as unsigned.", format.name));
    }
}

void warnOfLostGaps(const Image& image, const ImageFormat& format, const Encoding& encoding, Warnings& warnings) {
    const Eigen::ArrayXf::ConstMapType samples(image.samples().data(), std::ssize(image.samples()));
    if (!isFloatingPoint(encoding.type) && !format.holds(Holds::Cards) && !encoding.noData &&
        std::isnan(samples.abs().sum())) {
        warnings.emplace_back("Samples that are not a number were saved as zero.");
    }
}

template <typename T>
std::string encodeRowAs(const Image& image, const Encoding& encoding, int y) {
    const std::ptrdiff_t start = orientationOf(encoding.orientation).storedIndex(0, y, image);
    const std::ptrdiff_t step = orientationOf(encoding.orientation).storedIndex(1, y, image) - start;
    const std::size_t channels = encoding.sources.size();
    const std::size_t plane = image.pixelCount();
    const auto [red, green, blue] = lumaWeights;
    const auto gap = static_cast<float>(image.info().noData.value_or(NAN) - image.info().offset);
    std::string row(encoding.width * channels * sizeof(T), '\0');
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const int source = encoding.sources[channel];
        if (source == Encoding::black) {
            continue;
        }
        const bool opacity = encoding.alpha && source == image.channels() - 1;
        const double offset = opacity ? 0 : encoding.offset;
        const double scale = opacity ? encoding.alphaScale : encoding.scale;
        const float* first = image.plane(std::max(source, 0)).data() + start;
        for (int x = 0; x < encoding.width; ++x) {
            const float* at = first + x * step;
            double value = source == Encoding::luma ? red * at[0] + green * at[plane] + blue * at[2 * plane] : *at;
            value = (value - offset) * scale;
            if (encoding.noData && !opacity && (*at == gap || (std::is_integral_v<T> && std::isnan(value)))) {
                value = *encoding.noData;
            } else if constexpr (std::is_integral_v<T>) {
                const double exact = std::isnan(value) ? 0 : std::clamp(value, encoding.lowest, encoding.highest);
                value = static_cast<double>(static_cast<std::int64_t>(exact + std::copysign(0.5, exact)));
                if (value == encoding.noData && !opacity) {
                    value += value == encoding.highest || (exact < value && value > encoding.lowest) ? -1 : 1;
                }
            } else if (std::isfinite(value)) {
                value = std::clamp(value, encoding.lowest, encoding.highest);
            }
            const auto sample = static_cast<T>(value);
            std::memcpy(&row[(x * channels + channel) * sizeof(T)], &sample, sizeof(T));
        }
    }
    return row;
}

} // namespace

std::optional<double> knownPeak(const ImageInfo& info) {
    if (info.peak && std::isfinite(*info.peak) && *info.peak > 0) {
        return *info.peak;
    }
    return isFloatingPoint(info.sampleType) ? std::nullopt : std::optional(highestOf(info.sampleType));
}

Scaling stretching(double low, double high, double top) {
    const double span = high > low ? high - low : std::max(1.0, std::abs(low));
    return {high > low ? low : low - span / 2, top / span};
}

Encoding exactEncoding(const Image& image, const ImageFormat& format, Warnings& warnings) {
    Encoding encoding = plainEncoding(image, image.info().sampleType, format);
    encoding.alpha = image.info().alpha;
    if (const std::optional<double> noData = image.info().noData;
        noData && (isFloatingPoint(encoding.type) || (*noData >= encoding.lowest && *noData <= encoding.highest))) {
        encoding.noData = noData;
    }
    encoding.sources.resize(image.channels());
    std::iota(encoding.sources.begin(), encoding.sources.end(), 0);
    if (!isFloatingPoint(encoding.type)) {
        encoding.highest = std::min(encoding.highest, std::ceil(*knownPeak(image.info())));
    }
    warnOfLostGaps(image, format, encoding, warnings);
    return encoding;
}

Encoding fitEncoding(const Image& image, const ImageFormat& format, Warnings& warnings) {
    Encoding encoding = plainEncoding(image, SampleType::Float, format);
    fitChannels(image, format, encoding, warnings);
    if (format.bits < 32) {
        fitIntegers(image, format, encoding, warnings);
        warnOfLostGaps(image, format, encoding, warnings);
    }
    return encoding;
}

void encodeRows(const Image& image, const Encoding& encoding, bool bottomUp, const Progress& progress,
                const std::function<void(std::string& row)>& put) {
    constexpr int rowsAtOnce = 16;
    parallelReduce(divideRoundingUp(encoding.height, rowsAtOnce), progress, [&](int slab) -> Merge {
        std::vector<std::string> rows;
        for (int y = slab * rowsAtOnce; y < std::min(encoding.height, (slab + 1) * rowsAtOnce); ++y) {
            rows.push_back(encodeRow(image, encoding, bottomUp ? encoding.height - 1 - y : y));
        }
        return [&put, rows = std::move(rows)]() mutable { std::ranges::for_each(rows, std::cref(put)); };
    });
}

std::string encodeRow(const Image& image, const Encoding& encoding, int y) {
    return withSampleType(encoding.type, [&]<typename T>(T) { return encodeRowAs<T>(image, encoding, y); });
}

} // namespace patchlab
