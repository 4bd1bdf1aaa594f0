#include "core/noise/levels.h"

#include "core/image/gaps.h"
#include "core/image/sampling.h"
#include "core/support/parallel.h"

#include <algorithm>

namespace patchlab {
namespace {

Levels levelsOfChannel(const Image& image, int channel, const Progress& progress) {
    float lowest = largestMeasurement;
    float highest = -largestMeasurement;
    const DataTest hasData(image, channel);
    for (std::size_t y = 0, pixel = 0; std::cmp_less(y, image.height()); ++y) {
        progress.throwIfStopped();
        for (const float value : image.plane(channel).subspan(pixel, image.width())) {
            if (hasData(pixel++)) {
                lowest = std::min(lowest, value);
                highest = std::max(highest, value);
            }
        }
    }
    if (lowest > highest) {
        return {};
    }
    std::vector<float> values = sampleValues(image, channel);
    if (values.empty()) {
        values = {lowest, highest};
    }
    std::ranges::sort(values);
    double step = double{highest} - lowest;
    for (std::size_t i = 1; i < values.size(); ++i) {
        step = values[i] > values[i - 1] ? std::min(step, double{values[i]} - values[i - 1]) : step;
    }
    const std::size_t unusual = values.size() / 100;
    return {lowest, highest, values[unusual], values[values.size() - 1 - unusual], values[values.size() / 2], step};
}

} // namespace

std::vector<Levels> levelsOf(const Image& image, const Progress& progress) {
    std::vector<Levels> levels(image.pictureChannels());
    parallelFor(image.pictureChannels(), progress.silent(),
                [&](int channel) { levels[channel] = levelsOfChannel(image, channel, progress); });
    return levels;
}

} // namespace patchlab
