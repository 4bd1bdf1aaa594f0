#include "core/io/sample_conversion.h"

#include "core/image/gaps.h"
#include "core/io/encoding.h"
#include "core/io/metadata/calibration.h"
#include "core/io/sample_types.h"

#include <fmt/format.h>

namespace patchlab {
namespace {

/// The samples that had the no-data value get `after`.
void rescale(Image& image, Scaling scaling, double alphaScale, std::optional<double> after) {
    const auto before = static_cast<float>(image.info().noData.value_or(NAN) - image.info().offset);
    for (int channel = 0; channel < image.channels(); ++channel) {
        const bool opacity = channel >= image.pictureChannels();
        for (float& value : image.plane(channel)) {
            value = static_cast<float>(opacity           ? value * alphaScale
                                       : value == before ? *after
                                                         : (value - scaling.offset) * scaling.scale);
        }
    }
    image.info().noData = after;
}

} // namespace

ValueRange rangeOf(const Image& image, ValueRange range, int channels) {
    const auto noData = static_cast<float>(image.info().noData.value_or(NAN) - image.info().offset);
    for (const float value : image.samples().first(image.pixelCount() * std::min(channels, image.pictureChannels()))) {
        if (std::abs(value) <= largestMeasurement && value != noData) {
            range = {std::min(range.low, value + image.info().offset),
                     std::max(range.high, value + image.info().offset)};
        }
    }
    return range;
}

bool mayBeStretched(const ImageInfo& info, SampleType type) {
    return type != info.sampleType && !isFloatingPoint(type) &&
           (!knownPeak(info) || info.offset != 0 ||
            (!isFloatingPoint(info.sampleType) && lowestOf(info.sampleType) < lowestOf(type)));
}

Image convertSamples(Image image, SampleType type, ValueRange range, Warnings& warnings) {
    ImageInfo& info = image.info();
    if (isFloatingPoint(type)) {
        if (info.noData && std::abs(*info.noData) > highestOf(type)) {
            rescale(image, {}, 1, NAN);
        }
        warnOfIdleCalibration(image, warnings);
    } else {
        const std::optional<double> peak = knownPeak(info);
        const double top = highestOf(type);
        range = range.low <= range.high ? range : ValueRange{0, 0};
        const bool stretch = mayBeStretched(info, type) && (!peak || info.offset != 0 || range.low < 0);
        Scaling scaling{0, top / peak.value_or(1)};
        std::optional<double> noData = info.noData;
        if (stretch) { // Zero is then kept for pixels without data.
            scaling = stretching(range.low - info.offset, range.high - info.offset, noData ? top - 1 : top);
            scaling.offset -= noData ? 1 / scaling.scale : 0;
            warnings.push_back(fmt::format("The values from {:g} to {:g} were stretched to fill {} bits.", range.low,
                                           range.high, bitsOf(type)));
        }
        if (noData) {
            noData = stretch || std::isnan(*noData)
                         ? 0
                         : std::clamp(std::round(*noData * scaling.scale), lowestOf(type), top);
        }
        rescale(image, scaling, top / peak.value_or(1), noData);
        rescaleCalibration(image, scaling.offset + info.offset, scaling.scale, warnings);
        info.invertedFrom = info.invertedFrom ? std::optional(minIsWhiteSum(type, bitsOf(type))) : std::nullopt;
        info.peak = top;
        info.offset = 0;
    }
    info.sampleType = type;
    return image;
}

} // namespace patchlab
