#include "core/noise/meter/white_curve.h"

namespace patchlab {
namespace {

/// The factor by which a deviation is off, from blocks whose energies were divided by its square.
double correctionFrom(std::span<const Block> blocks) {
    constexpr double regressionError = 0.12; // In the logarithm: about its loss on held-out simulations.
    constexpr double quietShare = 0.2;
    constexpr int fineCoefficients = bandSizes[3] + bandSizes[4] + bandSizes[5];
    if (blocks.empty()) {
        return 1;
    }
    const double fine = quietEnergy(blocks, {3, 5}, quietShare);
    const double coarse = quietEnergy(blocks, {1, 2}, quietShare);
    if (!std::isnormal(fine) || !std::isnormal(coarse)) {
        return 1;
    }
    // Texture shows in the coarse bands first, so their excess bounds what it adds to the fine ones.
    const double variance = std::pow(std::log(coarse / fine) / 2, 2) +
                            1 / (2 * fineCoefficients * quietShare * static_cast<double>(blocks.size()));
    return std::pow(fine, 0.5 / (1 + variance / (regressionError * regressionError)));
}

} // namespace

void refineWhiteCurves(const Survey& survey, std::span<ChannelNoise> channels) {
    const double origin = survey.origin();
    const double unit = survey.unit();
    const std::vector<Pieces> planes = survey.cut(survey.image(), origin, unit);
    // The channels of a group share the shape of their curve, and so its levels.
    const std::vector<NoisePoint>& points = channels.front().curve;
    std::vector<std::vector<Block>> bins(points.size());
    for (std::size_t i = 0; i < channels.size(); ++i) {
        for (Block block : measureBlocks(survey.patchesOf(planes[i]))) {
            const double level = origin + unit * block.mean;
            const auto gain = static_cast<float>(std::pow(unit / sigmaAt(channels[i], level), 2));
            std::ranges::transform(
                block.energy, std::span(channels[i].spectrum).last(bandCount), block.energy.begin(),
                [&](float energy, double ring) { return static_cast<float>(energy * gain / (ring * ring)); });
            const auto distance = [&](const NoisePoint& point) { return std::abs(point.level - level); };
            bins[std::ranges::min_element(points, {}, distance) - points.begin()].push_back(block);
        }
    }
    for (std::size_t point = 0; point < bins.size(); ++point) {
        // Noise of less than two steps, be they photons or grey levels, is far from the Gaussian that this assumes.
        const bool gaussian = points[point].sigma > 2 * survey.levels().front().step;
        const double correction = gaussian ? correctionFrom(bins[point]) : 1;
        for (ChannelNoise& channel : channels) {
            channel.curve[point].sigma *= correction;
        }
    }
}

} // namespace patchlab
