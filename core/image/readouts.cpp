#include "core/image/readouts.h"

#include "core/image/planes.h"
#include "core/support/random.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {

std::vector<double> evenLevels(DisplayRange range) {
    constexpr int steps = 51; // Five values each in an 8-bit file, so that no step gets more than another.
    std::vector<double> levels;
    for (int step = 0; step <= steps; ++step) {
        levels.push_back(std::lerp(double{range.black}, double{range.white}, static_cast<double>(step) / steps));
    }
    return levels;
}

std::vector<double> histogramOf(const Image& image, DisplayRange range) {
    constexpr int draws = 100'000;
    std::vector<double> shares(evenLevels(range).size());
    const auto last = static_cast<double>(shares.size() - 1);
    Random random(0, Stream::Patches);
    for (int draw = 0; draw < draws; ++draw) {
        const double value =
            image.samples()[random.below(static_cast<std::int64_t>(image.pixelCount()) * image.pictureChannels())];
        if (const double step = last * (value - range.black) / (range.white - range.black); std::isfinite(step)) {
            shares[std::lround(std::clamp(step, 0.0, last))] += 100.0 / draws;
        }
    }
    return shares;
}

std::vector<double> valuesAlong(const Image& image, std::pair<int, int> from, std::pair<int, int> to) {
    cv::LineIterator line(asMat(image, 0), {from.first, from.second}, {to.first, to.second});
    std::vector<double> values(line.count, image.info().offset);
    for (double& value : values) {
        for (int channel = 0; channel < image.pictureChannels(); ++channel) {
            value += double{image.at(line.pos().x, line.pos().y, channel)} / image.pictureChannels();
        }
        ++line;
    }
    return values;
}

} // namespace patchlab
