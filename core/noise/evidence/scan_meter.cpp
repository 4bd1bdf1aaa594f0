#include "core/noise/evidence/scan_meter.h"

#include <numeric>

namespace patchlab {
namespace {

/// A block's squared DCT, in units of the variance that the curve has at its level.
struct BlockPower {
    BlockMatrix power;     ///< A row for each frequency across the lines.
    std::size_t point = 0; ///< The nearest of the curve.

    [[nodiscard]] float meanIn(cv::Range across, cv::Range along) const {
        float sum = 0;
        for (int row = across.start; row < across.end; ++row) {
            sum = std::accumulate(&power(row, along.start), &power(row, along.start) + along.size(), sum);
        }
        return sum / static_cast<float>(across.size() * along.size());
    }
};

std::vector<BlockPower> blockPowers(const Survey& survey, const Account& channels) {
    constexpr std::size_t enough = 2400;
    const std::vector<Pieces> planes = survey.cut(survey.image(), survey.origin(), survey.unit());
    std::vector<BlockPower> blocks;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        const std::vector<PatchAt> patches = survey.patchesOf(planes[channel]);
        for (std::size_t i = 0, count = std::min(enough / channels.size(), patches.size()); i < count; ++i) {
            const PatchAt& patch = patches[i * patches.size() / count];
            BlockMatrix block;
            for (int y = 0; y < blockSide; ++y) {
                std::copy_n(patch.corner + y * patch.stride, blockSide, &block(y, 0));
            }
            block = dctOf(block);
            const double level = survey.origin() + survey.unit() * block(0, 0) / blockSide;
            block *= survey.unit() / sigmaAt(channels[channel], level);
            blocks.push_back({block.mul(block), nearestPoint(channels, level)});
        }
    }
    return blocks;
}

double typicalPower(std::span<const BlockPower> blocks, cv::Range across, cv::Range along) {
    std::vector<float> means(blocks.size());
    std::ranges::transform(blocks, means.begin(), [&](const BlockPower& block) { return block.meanIn(across, along); });
    return typicalEnergy(std::move(means), across.size() * along.size());
}

const cv::Range finestAcross(5, 8);
const cv::Range slowAlong(1, 3); // Without the slowest, where stripes lie.

/// Those with the least at the finest frequencies along the lines, where only the scene would be.
std::vector<BlockPower> quietOnes(std::span<const BlockPower> blocks) {
    constexpr double quietShare = 0.25;
    std::vector<float> scene(blocks.size());
    std::ranges::transform(blocks, scene.begin(), [](const BlockPower& block) { return block.meanIn({0, 5}, {5, 8}); });
    std::vector<BlockPower> quiet;
    std::ranges::transform(smallest(scene, quietShare), std::back_inserter(quiet), [&](int i) { return blocks[i]; });
    return quiet;
}

/// `turned` are those that are quiet for the other direction.
bool isDrawnOut(std::span<const BlockPower> blocks, std::span<const BlockPower> turned) {
    constexpr double leastFall = 2.5; // Along the lines. Interpolation and JPEG leave less between two directions.
    // Across them it is level. A scene's texture falls by more than 2, and displaced lines rise to the finest.
    constexpr double largestSlope = 1.5;
    const double slow = typicalPower(blocks, finestAcross, slowAlong);
    const double slope = typicalPower(blocks, {3, 5}, slowAlong) / typicalPower(blocks, {6, 8}, slowAlong);
    return slow > leastFall * typicalPower(blocks, finestAcross, {6, 8}) &&
           slow > leastFall * typicalPower(turned, finestAcross, slowAlong) &&
           std::max(slope, 1 / slope) < largestSlope;
}

Testimony evidenceOfScan(std::span<const BlockPower> blocks, bool alongColumns, std::span<const NoisePoint> guess) {
    constexpr double weakest = 1e-2;
    std::array<double, blockSide> powers{};
    for (int along = 0; along < blockSide; ++along) {
        powers.at(along) = typicalPower(blocks, finestAcross, {along, along + 1});
    }
    // A scene's own lines lie at the slowest frequency, which so gets at most twice what the next two point to.
    powers[0] = std::min(powers[0], 2 * powers[1] * powers[1] / powers[2]);
    const double variance = std::reduce(powers.begin(), powers.end()) / blockSide;
    Testimony evidence;
    for (int i = 0; i < blockArea; ++i) {
        const double power = powers.at(alongColumns ? i / blockSide : i % blockSide);
        evidence.spectrum2d.push_back(std::max(weakest, std::sqrt(power / variance)));
    }
    const double usual = typicalPower(blocks, finestAcross, {0, 3});
    for (std::size_t point = 0; point < guess.size(); ++point) {
        std::vector<BlockPower> near;
        std::ranges::copy_if(blocks, std::back_inserter(near),
                             [&](const BlockPower& one) { return one.point == point; });
        if (!near.empty()) {
            const double here = std::max(weakest, typicalPower(near, finestAcross, {0, 3}) / usual);
            evidence.readings.push_back(
                {guess[point].level, guess[point].sigma * std::sqrt(variance * here), 1 / std::sqrt(near.size())});
        }
    }
    return evidence;
}

} // namespace

std::optional<Testimony> readAlongScan(const Survey& survey, const Account& guess) {
    constexpr std::size_t fewestBlocks = 300;
    std::vector<BlockPower> blocks = blockPowers(survey, guess);
    if (blocks.size() < fewestBlocks) {
        return std::nullopt;
    }
    std::array<std::vector<BlockPower>, 2> quiet;
    for (std::vector<BlockPower>& direction : quiet) {
        direction = quietOnes(blocks);
        for (BlockPower& block : blocks) {
            block.power = block.power.t();
        }
    }
    for (const int columns : {0, 1}) {
        if (isDrawnOut(quiet.at(columns), quiet.at(1 - columns))) {
            return evidenceOfScan(quiet.at(columns), columns == 1, guess.front().curve);
        }
    }
    return std::nullopt;
}

} // namespace patchlab
