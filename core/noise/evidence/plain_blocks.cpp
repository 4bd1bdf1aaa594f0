#include "core/noise/evidence/plain_blocks.h"

namespace patchlab {
namespace {

/// From blocks whose energies were divided by the square of the guess, and whose means count its deviations from it.
Reading readingAt(const ChannelNoise& noise, const NoisePoint& guess, std::span<const Block> blocks) {
    constexpr double quietShare = 0.2;
    constexpr int fineCoefficients = ringSizes[3] + ringSizes[4] + ringSizes[5];
    const double fine = blocks.empty() ? 0 : quietEnergy(blocks, {3, 5}, quietShare);
    const double coarse = blocks.empty() ? 0 : quietEnergy(blocks, {1, 2}, quietShare);
    if (!std::isnormal(fine) || !std::isnormal(coarse)) {
        return {guess.level, guess.sigma};
    }
    double level = guess.level;
    for (const std::vector<int> quiet = smallest(energiesIn(blocks, {0, 2}), quietShare); const int index : quiet) {
        level += guess.sigma * blocks[index].mean / static_cast<double>(quiet.size());
    }
    // Texture shows in the coarse rings first, so their excess bounds what it adds to the fine ones.
    return {level, sigmaAt(noise, level) * std::sqrt(fine),
            std::hypot(std::log(coarse / fine) / 2,
                       1 / std::sqrt(2 * fineCoefficients * quietShare * static_cast<double>(blocks.size())))};
}

} // namespace

Testimony readPlainBlocks(const Survey& survey, const Account& guess) {
    const double origin = survey.origin();
    const double unit = survey.unit();
    const std::vector<Pieces> planes = survey.cut(survey.image(), origin, unit);
    const std::vector<NoisePoint>& points = guess.front().curve;
    std::vector<std::vector<Block>> bins(points.size());
    std::array<float, ringCount> powers{}; // Each colour has its part of every plane's noise.
    for (const ChannelNoise& plane : guess) {
        std::ranges::transform(powers, std::span(plane.spectrum).last(ringCount), powers.begin(),
                               [&](float sum, double ring) {
                                   return static_cast<float>(sum + ring * ring / static_cast<double>(guess.size()));
                               });
    }
    for (std::size_t i = 0; i < guess.size(); ++i) {
        for (Block block : measureBlocks(survey.patchesOf(planes[i]))) {
            const double level = origin + unit * block.mean;
            const auto gain = static_cast<float>(std::pow(unit / sigmaAt(guess[i], level), 2));
            std::ranges::transform(block.energy, powers, block.energy.begin(),
                                   [&](float energy, float power) { return energy * gain / power; });
            // A steep, even slope is no texture, but this share of its energy shows in the second ring.
            constexpr float leak = 0.0109F * ringSizes[0] / ringSizes[1];
            block.energy[1] -= std::clamp(leak * (block.energy[0] - 1), 0.0F, block.energy[1]);
            const std::size_t nearest = nearestPoint(guess, level);
            block.mean = static_cast<float>((level - points[nearest].level) / points[nearest].sigma);
            bins[nearest].push_back(block);
        }
    }
    std::vector<Reading> readings(points.size());
    std::ranges::transform(points, bins, readings.begin(), [&](const NoisePoint& point, std::span<const Block> blocks) {
        // Noise of less than two steps, be they photons or grey levels, is far from the Gaussian that this assumes.
        return readingAt(guess.front(), point,
                         blocks.first(point.sigma > 2 * survey.levels().front().step ? blocks.size() : 0));
    });
    return {readings};
}

} // namespace patchlab
