#include "core/image/rounding.h"

#include "core/image/gaps.h"
#include "core/image/sampling.h"

#include <algorithm>

namespace patchlab {
namespace {

bool channelSpansFewSteps(const Image& image, int channel) {
    constexpr float fewSteps = 4;
    std::vector<float> values = sampleValues(image, channel);
    std::ranges::sort(values);
    return !values.empty() && values[values.size() / 2] - values[values.size() / 10] <= fewSteps;
}

void diffuseRounding(Image& image, int channel) {
    const DataTest hasData(image, channel);
    const std::span<float> plane = image.plane(channel);
    const double noData = image.info().noData.value_or(NAN) - image.info().offset;
    std::vector<double> errors(image.width() + 2);
    for (std::size_t pixel = 0; pixel < plane.size();) {
        std::vector<double> below(errors.size());
        for (std::size_t x = 1; x + 1 < errors.size(); ++x, ++pixel) {
            if (!hasData(pixel)) {
                continue;
            }
            const double wanted = plane[pixel] + errors[x];
            double whole = std::clamp<double>(std::round(wanted), std::floor(plane[pixel]), std::ceil(plane[pixel]));
            whole += whole == noData ? std::copysign(1.0, wanted - noData) : 0;
            plane[pixel] = static_cast<float>(whole);
            const double sixteenth = (wanted - whole) / 16;
            errors[x + 1] += 7 * sixteenth;
            below[x - 1] += 3 * sixteenth;
            below[x] += 5 * sixteenth;
            below[x + 1] += sixteenth;
        }
        errors = std::move(below);
    }
}

} // namespace

bool spansFewSteps(const Image& image) {
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        if (channelSpansFewSteps(image, channel)) {
            return true;
        }
    }
    return false;
}

void roundKeepingSums(Image& image) {
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        if (channelSpansFewSteps(image, channel)) {
            diffuseRounding(image, channel);
        }
    }
}

} // namespace patchlab
