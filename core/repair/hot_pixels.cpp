#include "core/repair/hot_pixels.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/levels.h"
#include "core/noise/subject.h"
#include "core/repair/outliers.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// `levels` has an entry for each of the model's channels.
std::vector<HotSample> hotSamplesIn(const Image& image, int channel, const NoiseModel& model, int frames,
                                    std::span<const Levels> levels, const Progress& progress) {
    constexpr int slab = 64;
    constexpr double leastShare = 0.02; // Of the contrast: the finest detail of a picture without noise is no fault.
    const Grid filled =
        mayHaveGaps(image, channel, image.bounds()) ? finitePlane(image, channel, image.bounds()) : Grid();
    const OutlierTest test{filled.rows() > 0 ? asMat(filled) : asMat(image, channel), model.mosaic ? 2 : 1};
    const DataTest hasData(image, channel);
    std::vector<HotSample> found;
    parallelReduce(divideRoundingUp(image.height(), slab), progress, [&](int index) -> Merge {
        std::vector<HotSample> own;
        for (int y = index * slab; y < std::min(image.height(), (index + 1) * slab); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                if (!test.isExtreme({x, y}) || !hasData(std::size_t{1} * y * image.width() + x)) {
                    continue;
                }
                const int site = model.mosaic ? y % 2 * 2 + x % 2 : channel;
                const Levels& range = levels[site];
                // Where photons are few, each of them is a step that stands out.
                const OutlierTest::Sigma sigma =
                    [&noise = model.channels[site], least = std::max(leastShare * range.spread(), range.step / frames),
                     frames](double level) { return std::max(sigmaAt(noise, level) / std::sqrt(frames), least); };
                const float value = test.plane(y, x);
                if (test.standsOut({x, y}, sigma, value == range.lowest || value == range.highest)) {
                    own.push_back({x, y, channel, test.middleAround({x, y})});
                } else if (const auto [members, ground] = test.clusterAt({x, y}, sigma); !members.empty()) {
                    std::ranges::transform(members, std::back_inserter(own), [&, level = ground](cv::Point at) {
                        return HotSample{at.x, at.y, channel, level};
                    });
                }
            }
        }
        return [&found, own = std::move(own)] { found.insert(found.end(), own.begin(), own.end()); };
    });
    return found;
}

/// The image is the mean of so many `frames`, and `levels` are those of one of them.
std::vector<HotSample> hotSamplesOf(const Image& image, const NoiseModel& model, int frames,
                                    std::span<const Levels> levels, const Progress& progress) {
    std::vector<HotSample> found;
    for (int channel = 0; channel < image.pictureChannels() && std::min(image.width(), image.height()) > 4; ++channel) {
        std::ranges::move(
            hotSamplesIn(image, channel, model, frames, levels, progress.step(channel, image.pictureChannels())),
            std::back_inserter(found));
    }
    return found;
}

} // namespace

std::vector<HotSample> findHotSamples(const Image& image, const NoiseModel& model, const Progress& progress) {
    return hotSamplesOf(image, model, 1, NoiseSubject(image, model.mosaic, progress).levels(), progress);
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
        lasting = hotSamplesOf(mean, model, count, NoiseSubject(*frames.front(), model.mosaic, progress).levels(),
                               progress.silent());
    }
    std::vector<HotSample> ofFirst = lasting;
    for (Image* frame : frames) {
        for (const HotSample& sample : lasting) {
            const float middle =
                OutlierTest{asMat(*frame, sample.channel), model.mosaic ? 2 : 1}.middleAround({sample.x, sample.y});
            // A cluster's other members would sway the median.
            const bool sound =
                std::abs(middle - sample.mended) < std::abs(middle - frame->at(sample.x, sample.y, sample.channel));
            frame->at(sample.x, sample.y, sample.channel) = sound ? middle : sample.mended;
        }
        for (std::size_t round = 0, found = 1; round < rounds && found > 0; ++round) {
            const std::vector<HotSample> samples = findHotSamples(*frame, model, progress.silent());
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
