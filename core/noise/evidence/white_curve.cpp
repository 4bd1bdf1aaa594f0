#include "core/noise/evidence/white_curve.h"

namespace patchlab {
namespace {

/// The logarithm of the factor by which a deviation is off.
struct Correction {
    double size = 0;
    double variance = INFINITY;
};

/// From blocks whose energies were divided by that deviation's square.
Correction correctionFrom(std::span<const Block> blocks) {
    constexpr double quietShare = 0.2;
    constexpr int fineCoefficients = ringSizes[3] + ringSizes[4] + ringSizes[5];
    if (blocks.empty()) {
        return {};
    }
    const double fine = quietEnergy(blocks, {3, 5}, quietShare);
    const double coarse = quietEnergy(blocks, {1, 2}, quietShare);
    if (!std::isnormal(fine) || !std::isnormal(coarse)) {
        return {};
    }
    // Texture shows in the coarse rings first, so their excess bounds what it adds to the fine ones.
    const double variance = std::pow(std::log(coarse / fine) / 2, 2) +
                            1 / (2 * fineCoefficients * quietShare * static_cast<double>(blocks.size()));
    return {std::log(fine) / 2, variance};
}

/// The regression errs in the level of a whole curve, and at each point. So a point that shows little follows the
/// others.
std::vector<double> pooledFactors(std::span<const Correction> corrections) {
    // Variances. Together they are about its loss on held-out simulations.
    constexpr double levelError = 0.003;
    constexpr double pointError = 0.0114;
    double sum = 0;
    double weights = 1 / levelError;
    for (const auto [size, variance] : corrections) {
        sum += size / (variance + pointError);
        weights += 1 / (variance + pointError);
    }
    std::vector<double> factors;
    for (const auto [size, variance] : corrections) {
        factors.push_back(std::exp(std::lerp(sum / weights, size, pointError / (variance + pointError))));
    }
    return factors;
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
                block.energy, std::span(channels[i].spectrum).last(ringCount), block.energy.begin(),
                [&](float energy, double ring) { return static_cast<float>(energy * gain / (ring * ring)); });
            const auto distance = [&](const NoisePoint& point) { return std::abs(point.level - level); };
            bins[std::ranges::min_element(points, {}, distance) - points.begin()].push_back(block);
        }
    }
    std::vector<Correction> corrections(bins.size());
    for (std::size_t point = 0; point < bins.size(); ++point) {
        // Noise of less than two steps, be they photons or grey levels, is far from the Gaussian that this assumes.
        if (points[point].sigma > 2 * survey.levels().front().step) {
            corrections[point] = correctionFrom(bins[point]);
        }
    }
    for (std::size_t point = 0; const double factor : pooledFactors(corrections)) {
        for (ChannelNoise& channel : channels) {
            channel.curve[point].sigma *= factor;
        }
        ++point;
    }
}

} // namespace patchlab
