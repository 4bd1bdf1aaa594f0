#include "core/denoise/plan.h"

#include "core/denoise/across_frames.h"
#include "core/image/planes.h"
#include "core/noise/bayer.h"
#include "core/noise/spectrum.h"
#include "core/noise/stabiliser.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Margins cost time and large tiles memory, which matters only beside a large image.
int tileSideFor(const Region& region) {
    constexpr int largestWhole = 2048;
    constexpr int usual = 1024;
    return std::max(region.width, region.height) <= largestWhole ? largestWhole : usual;
}

std::vector<Region> tilesOf(const Region& region, int side) {
    const std::int64_t across = divideRoundingUp(region.width, side);
    const std::int64_t down = divideRoundingUp(region.height, side);
    const auto corner = [&](int column, int row) {
        return cv::Point(region.x + static_cast<int>(std::int64_t{region.width} * column / across),
                         region.y + static_cast<int>(std::int64_t{region.height} * row / down));
    };
    std::vector<Region> tiles;
    for (int row = 0; row < down; ++row) {
        for (int column = 0; column < across; ++column) {
            tiles.push_back(asRegion({corner(column, row), corner(column + 1, row + 1)}));
        }
    }
    return tiles;
}

/// The tile and the surroundings that sway it. Its corner is one at which the halved copies of all tiles agree.
Region withMargin(const Region& tile, const Image& image, int scales) {
    const int margin = 16 * scales + 8;
    constexpr int alignment = 1 << (scaleCount - 1);
    const cv::Point first((tile.x - margin) / alignment * alignment, (tile.y - margin) / alignment * alignment);
    return asRegion(cv::Rect(first, asRect(tile).br() + cv::Point(margin, margin)) & asRect(image.bounds()));
}

std::vector<PlaneNoise> planeNoise(std::span<const ChannelNoise> channels, const DenoiseOptions& options) {
    std::vector<PlaneNoise> planes;
    for (const ChannelNoise& channel : channels) {
        const double strength = options.strength * (planes.empty() ? 1 : options.colourStrength);
        planes.push_back({channel.spectrum, static_cast<float>(strength)});
    }
    return planes;
}

/// `image` and `neighbours` have the channels of the plan's noise model.
Image denoiseChannels(const Image& image, const std::array<std::vector<Image>, 2>& neighbours, const Region& region,
                      const DenoisePlan& plan, const DenoiseOptions& options, const Progress& progress,
                      std::optional<int> tileSide) {
    Image result = image.cropped(region, progress);
    const MethodSetup setup{settingsOf(options.method), pack(plan.dictionary), plan.dictionary.patchSize()};
    const double removedShare = std::min(1.0, options.strength) * (1 - options.keepGrain);
    const std::vector<Region> tiles = tilesOf(region, tileSide.value_or(tileSideFor(region)));
    const std::vector<ChannelGroup> groups = plan.noise.groups();
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const Stabiliser stabiliser = plan.noise.stabiliser(groups[group]);
        const std::vector<PlaneNoise> noise = planeNoise(groups[group].of(plan.noise.model.channels), options);
        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
            const Progress step = progress.step(group, groups.size()).step(tile, tiles.size());
            const Region padded = withMargin(tiles[tile], image, scalesFor(noise, setup.method));
            StableRegion stable = stabiliser.stabilise(image, padded, step);
            const Grid grainy = options.keepGrain > 0 ? stable.planes.front() : Grid();
            const FrameSides sides{{static_cast<int>(neighbours[0].size()), static_cast<int>(neighbours[1].size())},
                                   [&](int side, int index) {
                                       return stabiliser.stabilise(neighbours.at(side)[index], padded, step).planes;
                                   }};
            stable.planes =
                sides.counts == std::array{0, 0}
                    ? removeNoise(std::move(stable.planes), {padded.x, padded.y}, noise, setup, step)
                    : removeNoiseAcross(std::move(stable.planes), sides, {padded.x, padded.y}, noise, setup, step);
            if (options.keepGrain > 0) {
                const cv::Mat1f brightness = asMat(stable.planes.front());
                cv::addWeighted(brightness, 1 - options.keepGrain, asMat(grainy), options.keepGrain, 0, brightness);
            }
            stabiliser.restore(std::move(stable), removedShare, image, tiles[tile], result, region, step);
        }
    }
    if (plan.noise.subject.greyAsColour()) {
        asMat(result, 0).copyTo(asMat(result, 1));
        asMat(result, 0).copyTo(asMat(result, 2));
    }
    return result;
}

} // namespace

Image denoiseRegion(const Image& original, const Region& region, const DenoisePlan& plan, const DenoiseOptions& options,
                    const Progress& progress, std::optional<int> tileSide) {
    const Image& image = plan.repaired ? *plan.repaired : original;
    if (!plan.notice.empty() || options.strength == 0) {
        return image.cropped(region, progress);
    }
    if (!plan.noise.subject.mosaic()) {
        return denoiseChannels(image, plan.neighbours, region, plan, options, progress, tileSide);
    }
    Image result = image.cropped(region, progress);
    const Image& sites = plan.noise.subject.channelsOf(image);
    std::array<std::vector<Image>, 2> neighbours;
    for (std::size_t side = 0; side < neighbours.size(); ++side) {
        std::ranges::transform(plan.neighbours.at(side), std::back_inserter(neighbours.at(side)),
                               [&](const Image& frame) { return splitMosaic(frame, progress.silent()); });
    }
    joinMosaic(denoiseChannels(sites, neighbours, cellsOf(region), plan, options, progress, tileSide), region, result);
    return result;
}

} // namespace patchlab
