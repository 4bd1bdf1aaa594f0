#include "core/noise/levels.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"
#include "core/support/parallel.h"

#include <Eigen/Core>

#include <algorithm>

namespace patchlab {
namespace {

Levels levelsOfChannel(const Image& image, int channel, const Progress& progress) {
    float lowest = largestMeasurement;
    float highest = -largestMeasurement;
    const DataTest hasData(image, channel);
    reduceSlabs(image.height(), progress, [&](cv::Range rows) -> Merge {
        const Region slab{0, rows.start, image.width(), rows.size()};
        Eigen::ArrayXf values =
            Eigen::ArrayXf::Map(asMat(image, channel)[slab.y], Eigen::Index{slab.width} * slab.height);
        if (mayHaveGaps(image, channel, slab)) {
            Eigen::Index count = 0;
            for (Eigen::Index i = 0; i < values.size(); ++i) {
                values[count] = values[i];
                count += hasData(std::size_t{1} * slab.y * slab.width + i) ? 1 : 0;
            }
            values.conservativeResize(count);
        }
        if (values.size() == 0) {
            return [] {};
        }
        return [&, low = values.minCoeff(), high = values.maxCoeff()] {
            lowest = std::min(lowest, low);
            highest = std::max(highest, high);
        };
    });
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
    if (!isFloatingPoint(image.info().sampleType) && highest - lowest > 1) {
        step = std::max(step, 1.0); // The noise was rounded, even if mending stripes or gaps has left fractions since.
    }
    const std::size_t unusual = values.size() / 100;
    return {lowest,
            highest,
            values[unusual],
            values[values.size() - 1 - unusual],
            values[values.size() / 2],
            step,
            cv::mean(values)[0]};
}

} // namespace

std::vector<Levels> levelsOf(const Image& image, const Progress& progress) {
    std::vector<Levels> levels(image.pictureChannels());
    parallelFor(image.pictureChannels(), progress.silent(),
                [&](int channel) { levels[channel] = levelsOfChannel(image, channel, progress); });
    return levels;
}

} // namespace patchlab
