#include "core/noise/evidence/plain_blocks.h"

#include <numeric>

namespace patchlab {
namespace {

using Bins = std::vector<std::vector<Block>>;

constexpr std::size_t fewestInBin = 4; // With fewer, their scatter says nothing.

/// The power that the guess gives each ring. Each colour has its part of every plane's noise.
Block expectedBlock(const Account& guess) {
    Block expected;
    for (const ChannelNoise& plane : guess) {
        std::ranges::transform(expected.energy, std::span(plane.spectrum).last(ringCount), expected.energy.begin(),
                               [&](float sum, double ring) {
                                   return static_cast<float>(sum + ring * ring / static_cast<double>(guess.size()));
                               });
    }
    return expected;
}

/// The blocks that lie nearest to each point: of the picture, or of its difference from the `next`, over √2. Their
/// energies are divided by the square of the guess, and their means count its deviations from the point.
Bins blocksByPoint(const Survey& survey, const Account& guess, const Image* next = nullptr) {
    const double origin = survey.origin();
    const double unit = survey.unit();
    const std::vector<Pieces> planes = survey.cut(survey.image(), origin, unit);
    std::vector<Pieces> changes = next != nullptr ? survey.cut(*next, origin, unit) : std::vector<Pieces>();
    const std::vector<NoisePoint>& points = guess.front().curve;
    Bins bins(points.size());
    for (std::size_t i = 0; i < guess.size(); ++i) {
        std::vector<Block> blocks = measureBlocks(survey.patchesOf(planes[i]));
        if (next != nullptr) {
            for (std::size_t piece = 0; piece < planes[i].size(); ++piece) {
                asMat(changes[i][piece]) = (asMat(changes[i][piece]) - asMat(planes[i][piece])) / std::sqrt(2);
            }
            std::ranges::transform(
                blocks, measureBlocks(survey.patchesOf(changes[i])), blocks.begin(),
                [](const Block& own, const Block& change) { return Block{own.mean, change.energy}; });
            // Repeated frames have no noise to show, and gaps give NaN.
            const double halfStep = survey.levels()[i].step / unit / 2;
            std::erase_if(blocks, [&](const Block& block) { return !(block.energyIn({}) > halfStep * halfStep); });
        }
        for (Block& block : blocks) {
            const double level = origin + unit * block.mean;
            const auto gain = static_cast<float>(std::pow(unit / sigmaAt(guess[i], level), 2));
            for (const std::span<float> energies : {std::span<float>(block.energy), {block.spared}}) {
                std::ranges::for_each(energies, [gain](float& energy) { energy *= gain; });
            }
            const std::size_t nearest = nearestPoint(guess, level);
            block.mean = static_cast<float>((level - points[nearest].level) / points[nearest].sigma);
            bins[nearest].push_back(block);
        }
    }
    return bins;
}

/// The fine rings of some blocks give a reading. Texture shows in the coarse ones first, so their excess bounds what it
/// adds.
struct View {
    double share; ///< Of the blocks, from the quietest.
    Rings coarse;
    Rings fine;
    bool sparedByLines; ///< Then texture that leaves one direction calm adds nothing.
};

/// A sharp scene has quiet blocks. A soft one leaves the last ring of all blocks empty, and there heavy tails count
/// too.
constexpr std::array<View, 2> views{{{0.2, {1, 2}, {3, 5}, false}, {1, {3, 4}, {5, 5}, true}}};

Reading readingIn(const View& view, std::span<const Block> blocks, const ChannelNoise& noise, const NoisePoint& point) {
    const double fine = quietEnergy(blocks, view.fine, view.share);
    const double calm =
        std::transform_reduce(blocks.begin(), blocks.end(), 0.0, std::plus(), std::mem_fn(&Block::calmMiddle)) /
        static_cast<double>(blocks.size());
    const double coarse =
        std::min<double>(quietEnergy(blocks, view.coarse, view.share), view.sparedByLines ? calm : INFINITY);
    if (!std::isnormal(fine) || !std::isnormal(coarse)) {
        return {point.level, point.sigma};
    }
    const std::vector<int> quiet = smallest(energiesIn(blocks, {0, view.fine.first - 1}), view.share);
    double level = point.level;
    for (const int index : quiet) {
        level += point.sigma * blocks[index].mean / static_cast<double>(quiet.size());
    }
    cv::Scalar mean;
    cv::Scalar scatter;
    cv::meanStdDev(energiesIn(picked(blocks, quiet), view.fine), mean, scatter);
    constexpr double alike = 16; // Blocks that overlap, or lie on one thing, count as one.
    const double chance = scatter[0] / mean[0] * std::sqrt(alike / static_cast<double>(quiet.size()));
    constexpr double leak = 0.1; // What a scene adds to the logarithm of the deviation, for each unit of redness.
    const double redness = std::log(coarse / fine);
    return {level, sigmaAt(noise, level) * std::sqrt(fine) * std::exp(-leak * std::max(0.0, redness)),
            std::hypot(redness, chance) / 2};
}

std::vector<Block> joined(const Bins& bins) {
    std::vector<Block> all;
    std::ranges::for_each(bins, [&](const auto& bin) { all.insert(all.end(), bin.begin(), bin.end()); });
    return all;
}

} // namespace

Testimony readPlainBlocks(const Survey& survey, const Account& guess) {
    Bins bins = blocksByPoint(survey, guess);
    const Block expected = expectedBlock(guess);
    Testimony evidence{.lopsidedness = 0.6}; // More than usual: the aliases of a halftone can be level too.
    for (std::size_t i = 0; const NoisePoint& point : guess.front().curve) {
        std::vector<Block>& blocks = bins[i++];
        // Noise of less than two steps, be they photons or grey levels, is far from the Gaussian that this assumes.
        if (blocks.size() < fewestInBin || point.sigma <= 2 * survey.levels().front().step) {
            continue;
        }
        for (Block& block : blocks) {
            std::ranges::transform(block.energy, expected.energy, block.energy.begin(), std::divides());
        }
        for (const View& view : views) {
            evidence.readings.push_back(readingIn(view, blocks, guess.front(), point));
        }
    }
    return evidence;
}

Testimony readDifferences(const Survey& survey, const Account& guess, const Image& next) {
    const Bins bins = blocksByPoint(survey, guess, &next);
    const std::vector<Block> all = joined(bins);
    if (all.empty()) {
        return {};
    }
    const Block expected = expectedBlock(guess);
    Block squared = expected;
    std::ranges::for_each(squared.energy, [](float& energy) { energy *= energy; });
    // Correlated noise has fewer independent squares than a block has frequencies.
    const double squares = (blockArea - 1) * std::pow(expected.energyIn({}), 2) / squared.energyIn({});
    const auto varianceIn = [&](std::span<const Block> blocks) {
        return typicalEnergy(energiesIn(blocks, {}), squares) / expected.energyIn({});
    };
    constexpr double plainSurplus = 0.75;
    const double finest =
        quietEnergy(joined(blocksByPoint(survey, guess)), {ringCount - 1, ringCount - 1}, 0.4) / expected.energy.back();
    const double changing = varianceIn(all) / std::min(1.0, finest);
    const bool stays = changing < plainSurplus && !isCorrelated(guess.front().spectrum);
    Testimony evidence{.staying = stays ? 1 - changing : 0};
    for (std::size_t i = 0; const NoisePoint& point : guess.front().curve) {
        if (const std::vector<Block>& bin = bins[i++]; bin.size() >= fewestInBin) {
            evidence.readings.push_back({.level = point.level,
                                         .sigma = point.sigma * std::sqrt(stays ? finest : varianceIn(bin)),
                                         .doubt = 1 / std::sqrt(squares * static_cast<double>(bin.size())),
                                         .bound = true});
        }
    }
    return evidence;
}

} // namespace patchlab
