#include "core/image/importing.h"

#include "core/support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace patchlab {
namespace {

/// The share of the samples that stand out from both neighbours, as noise does, by too little for a float to show.
double blurredShare(std::span<const double> values, double offset) {
    constexpr double floatSteps = 4;
    constexpr double roundOff = 1e-14; // Of a computation in doubles, which is no detail.
    double count = 0;
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        const double rise = values[i] - values[i - 1];
        const double shifted = values[i] - offset;
        const bool detail = rise * (values[i] - values[i + 1]) > 0 && std::abs(rise) > roundOff * std::abs(values[i]);
        const bool coarse = std::abs(rise) < floatSteps * std::numeric_limits<float>::epsilon() * std::abs(shifted);
        count += detail && coarse && static_cast<float>(shifted) != shifted ? 1 : 0;
    }
    return count / static_cast<double>(std::max<std::size_t>(values.size(), 1));
}

/// Zero, or the median if floats need it. That is rounded to a float, so that a border of zeros stays exact.
double offsetFor(std::vector<double> values) {
    constexpr double noticeable = 0.02;
    constexpr double intolerable = 0.1;
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    const double plain = blurredShare(values, 0);
    if (plain < noticeable) {
        return 0;
    }
    std::vector<double> ranked = values;
    std::ranges::nth_element(ranked, ranked.begin() + std::ssize(ranked) / 2);
    const double offset = static_cast<float>(ranked[ranked.size() / 2]);
    const double shifted = blurredShare(values, offset);
    if (!std::isfinite(offset) || std::min(plain, shifted) > intolerable) {
        throw Error("its detail is too fine for its range: denoising has the precision of 32-bit floats, about seven "
                    "digits; subtract the background first");
    }
    return shifted < plain ? offset : 0;
}

} // namespace

void requireWithinLimits(std::uint64_t width, std::uint64_t height, std::uint64_t channels) {
    if (width == 0 || height == 0 || channels == 0) {
        throw Error("the image has no pixels");
    }
    if (width > maxImagePixels / height) {
        throw Error(fmt::format("it has {}×{} pixels, and the limit is {} megapixels", width, height,
                                maxImagePixels / 1'000'000));
    }
    if (channels > maxImageChannels) {
        throw Error(fmt::format("it has {} channels, and the limit is {}", channels, maxImageChannels));
    }
    if (width * height * channels > maxImageSamples) {
        throw Error(fmt::format("it has {}×{}×{} samples, and the limit is {} million", width, height, channels,
                                maxImageSamples / 1'000'000));
    }
}

double offsetToKeepDetail(const Image& image, const std::function<std::vector<double>(int y, int channel)>& rowOf) {
    constexpr int rowsSampled = 64;
    std::vector<double> values;
    for (int y = 0; y < image.height(); y += 1 + image.height() / rowsSampled) {
        std::ranges::copy(rowOf(y, y % image.pictureChannels()), std::back_inserter(values));
    }
    return offsetFor(std::move(values));
}

} // namespace patchlab
