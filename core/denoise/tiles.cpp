#include "core/denoise/plan.h"

#include "core/denoise/scales.h"
#include "core/image/planes.h"

#include "core/noise/stabilise.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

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
    const int margin = 24 * scales + 16;
    constexpr int alignment = 1 << (scaleCount - 1);
    const cv::Point first((tile.x - margin) / alignment * alignment, (tile.y - margin) / alignment * alignment);
    return asRegion(cv::Rect(first, asRect(tile).br() + cv::Point(margin, margin)) & asRect(image.bounds()));
}

} // namespace

Image denoiseRegion(const Image& image, const Region& region, const DenoisePlan& plan, const DenoiseOptions& options,
                    const Progress& progress, int tileSide) {
    Image result = image.cropped(region, progress);
    if (!plan.notice.empty() || options.strength == 0) {
        return result;
    }
    const auto strength = static_cast<float>(options.strength);
    const MethodSetup setup{options.method, pack(plan.dictionary), plan.dictionary.patchSize()};
    const std::vector<Region> tiles = tilesOf(region, tileSide);
    for (std::size_t part = 0; part < plan.noise.parts.size(); ++part) {
        const ChannelNoise& noise = plan.noise.parts[part];
        if (!noise.noisy()) {
            continue;
        }

        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
            progress.throwIfStopped();
            const Region padded = withMargin(tiles[tile], image, scalesFor(noise.spectra, options.method));
            restore(removeNoise(stabilise(image, noise, padded), {padded.x, padded.y}, noise.spectra, strength, setup,
                                progress.step(part, plan.noise.parts.size()).step(tile, tiles.size())),
                    image, noise, padded, tiles[tile], result, region);
        }
    }
    return result;
}

} // namespace patchlab
