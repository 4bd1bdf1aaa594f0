#include "core/noise/hot_pixels.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/levels.h"
#include "core/support/parallel.h"

#include <numeric>

namespace patchlab {
namespace {

using Ring = std::array<float, 8>; // The four beside a pixel, and then the four at its corners.

/// A mosaic's neighbours are the nearest sites of the same colour, `step` pixels away.
Ring ringAround(const cv::Mat1f& plane, int x, int y, int step) {
    const auto mirrored = [step](int at, int size) {
        return at < 0 ? at + 2 * step : (at >= size ? at - 2 * step : at);
    };
    const int left = mirrored(x - step, plane.cols);
    const int right = mirrored(x + step, plane.cols);
    const float* above = plane[mirrored(y - step, plane.rows)];
    const float* below = plane[mirrored(y + step, plane.rows)];
    return {above[x], below[x], plane(y, left), plane(y, right), above[left], above[right], below[left], below[right]};
}

float middleOf(Ring ring) {
    std::ranges::sort(ring);
    return std::midpoint(ring[3], ring[4]);
}

/// One neighbour may be wrong too, so the excess is taken over the second of them. That also spares thin lines.
template <typename Sigma>
bool standsOut(float value, Ring ring, const Sigma& sigmaAtLevel) {
    constexpr double deviations = 5;
    constexpr double rangeShare = 1; // Texture makes peaks of about the neighbours' own range.
    constexpr double liftRatio = 6;  // Even a star of σ = 0.6 pixels has an excess of only four times its lift.
    const auto beside = std::span(ring).first(4);
    const auto corners = std::span(ring).last(4);
    std::ranges::sort(beside);
    std::ranges::sort(corners);
    const double lift = (beside[1] + beside[2] - corners[1] - corners[2]) / 2.0;
    std::ranges::sort(ring);
    const bool bright = value > ring[6];
    const double excess = bright ? value - ring[6] : ring[1] - value;
    return excess > std::max(deviations * sigmaAtLevel(ring[bright ? 6 : 1]), rangeShare * (ring[6] - ring[1])) &&
           excess > liftRatio * (bright ? lift : -lift);
}

std::vector<HotSample> hotSamplesIn(const Image& image, int channel, const NoiseModel& model, double scale,
                                    double leastSigma, const Progress& progress) {
    constexpr int band = 64;
    const int step = model.mosaic ? 2 : 1;
    const Grid filled =
        mayHaveGaps(image, channel, image.bounds()) ? finitePlane(image, channel, image.bounds()) : Grid();
    const cv::Mat1f plane = filled.rows() > 0 ? asMat(filled) : asMat(image, channel);
    const DataTest hasData(image, channel);
    std::vector<HotSample> found;
    parallelReduce(divideRoundingUp(image.height(), band), progress, [&](int index) -> Merge {
        std::vector<HotSample> own;
        for (int y = index * band; y < std::min(image.height(), (index + 1) * band); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const ChannelNoise& noise = model.channels[model.mosaic ? y % 2 * 2 + x % 2 : channel];
                const auto sigma = [&](double level) { return std::max(scale * sigmaAt(noise, level), leastSigma); };
                const Ring ring = ringAround(plane, x, y, step);
                const float value = plane(y, x);
                const auto lower = std::ranges::count_if(ring, [&](float other) { return other < value; });
                if ((lower >= 7 || lower <= 1) && hasData(std::size_t{1} * y * image.width() + x) &&
                    standsOut(value, ring, sigma)) {
                    own.push_back({x, y, channel, middleOf(ring)});
                }
            }
        }
        return [&found, own = std::move(own)] { found.insert(found.end(), own.begin(), own.end()); };
    });
    return found;
}

} // namespace

std::vector<HotSample> findHotSamples(const Image& image, const NoiseModel& model, int frames,
                                      const Progress& progress) {
    constexpr double leastShare = 0.02; // Of the contrast: the finest detail of a picture without noise is no fault.
    const std::vector<Levels> levels = levelsOf(image, progress);
    std::vector<HotSample> found;
    for (int channel = 0; channel < image.pictureChannels() && std::min(image.width(), image.height()) > 4; ++channel) {
        std::ranges::move(hotSamplesIn(image, channel, model, 1 / std::sqrt(frames),
                                       leastShare * levels[channel].spread(),
                                       progress.step(channel, image.pictureChannels())),
                          std::back_inserter(found));
    }
    return found;
}

Mask mendHotPixels(std::span<Image* const> frames, const NoiseModel& model, const Progress& progress) {
    constexpr int rounds = 2; // Mending a cluster's outer pixels bares its inner ones.
    const auto count = static_cast<int>(frames.size());
    std::vector<HotSample> lasting;
    if (count > 1) {
        Image mean = *frames.front();
        for (int frame = 1; frame < count; ++frame) {
            std::ranges::transform(
                mean.samples(), frames[frame]->samples(), mean.samples().begin(),
                [&](float sum, float value) { return sum + (value - sum) / static_cast<float>(frame + 1); });
        }
        lasting = findHotSamples(mean, model, count, progress.silent());
    }
    std::vector<HotSample> ofFirst = lasting;
    for (Image* frame : frames) {
        for (const HotSample& sample : lasting) {
            const Ring ring = ringAround(asMat(*frame, sample.channel), sample.x, sample.y, model.mosaic ? 2 : 1);
            const bool whole = std::isfinite(std::accumulate(ring.begin(), ring.end(), 0.0F));
            frame->at(sample.x, sample.y, sample.channel) = whole ? middleOf(ring) : sample.mended;
        }
        for (std::size_t round = 0, found = 1; round < rounds && found > 0; ++round) {
            const std::vector<HotSample> samples = findHotSamples(*frame, model, 1, progress.silent());
            for (const HotSample& sample : samples) {
                frame->at(sample.x, sample.y, sample.channel) = sample.mended;
            }
            ofFirst.insert(ofFirst.end(), samples.begin(), frame == frames.front() ? samples.end() : samples.begin());
            found = samples.size();
        }
    }
    return hotMask(*frames.front(), ofFirst);
}

Mask hotMask(const Image& image, std::span<const HotSample> samples) {
    std::vector<std::uint8_t> flags(image.pixelCount());
    for (const HotSample& sample : samples) {
        flags[std::size_t{1} * sample.y * image.width() + sample.x] = 1;
    }
    return {image.width(), image.height(), std::move(flags)};
}

} // namespace patchlab
