#include "core/noise/curve_fit.h"

namespace patchlab {
namespace {

constexpr std::ptrdiff_t smallestBin = 100;

struct Bin {
    double level = 0;
    double variance = 0;
    double weight = 0;
};

/// Bins are narrow both in brightness and in their number of blocks, so that neither a few bright cells nor their
/// large dark background goes unheard. Leaves the blocks sorted by brightness.
std::vector<Bin> binsOf(std::vector<BlockEnergy>& blocks) {
    constexpr int binsPerRange = 16;
    if (blocks.empty()) {
        return {};
    }
    std::ranges::sort(blocks, {}, &BlockEnergy::mean);
    const std::size_t outliers = blocks.size() / 1000;
    const double width = (blocks[blocks.size() - 1 - outliers].mean - blocks[outliers].mean) / binsPerRange;
    std::vector<Bin> bins;
    for (std::span rest(blocks); !rest.empty();) {
        const auto within = std::ranges::upper_bound(rest, rest.front().mean + width, {}, &BlockEnergy::mean);
        std::ptrdiff_t count =
            std::max(smallestBin, std::min(within - rest.begin(), std::ssize(blocks) / binsPerRange));
        count = count + smallestBin > std::ssize(rest) ? std::ssize(rest) : count;
        const BlockEnergy quiet = quietest(rest.first(count), 0.4);
        if (quiet.fine > 0) {
            bins.push_back({quiet.mean, quiet.fine, std::sqrt(count)});
        }
        rest = rest.subspan(count);
    }
    std::ranges::sort(blocks, {}, &BlockEnergy::mean);
    return bins;
}

struct Line {
    double level = 0;
    double variance = 0; ///< At `level`.
    double slope = 0;

    [[nodiscard]] double at(double brightness) const { return variance + slope * (brightness - level); }
};

/// The sum of |log(measured/fitted)|, which bins full of texture sway little.
double misfit(const Line& line, const std::vector<Bin>& bins, double leastVariance) {
    double sum = 0;
    for (const Bin& bin : bins) {
        sum += bin.weight * std::abs(std::log(bin.variance / std::max(leastVariance, line.at(bin.level))));
    }
    return sum;
}

} // namespace

NoiseCurve fitCurve(std::vector<BlockEnergy> blocks) {
    const std::vector<Bin> bins = binsOf(blocks);
    if (bins.empty()) {
        return {};
    }
    const std::span usual = std::span(blocks).subspan(blocks.size() / 50, blocks.size() - blocks.size() / 50 * 2);
    double level = 0;
    for (const BlockEnergy& block : usual) {
        level += block.mean / static_cast<double>(usual.size());
    }
    // The best line in this sense passes through two of the bins.
    const double least = std::ranges::min(bins, {}, &Bin::variance).variance;
    std::vector<Line> flat;
    std::vector<Line> rising;
    for (const Bin& darker : bins) {
        flat.push_back({darker.level, darker.variance, 0});
        for (const Bin& brighter : bins) {
            if (brighter.level > darker.level && brighter.variance > darker.variance) {
                rising.push_back({darker.level, darker.variance,
                                  (brighter.variance - darker.variance) / (brighter.level - darker.level)});
            }
        }
    }
    const auto cost = [&](const Line& line) { return misfit(line, bins, least); };
    const Line constant = std::ranges::min(flat, {}, cost);
    const Line line = rising.empty() ? constant : std::ranges::min(rising, {}, cost);
    const double darkest = std::max(least, line.at(bins.front().level));
    if (cost(line) > 0.6 * cost(constant) || line.at(bins.back().level) < 1.4 * darkest) {
        return {level, std::sqrt(constant.variance)};
    }
    level = std::max(level, line.level + (darkest - line.variance) / line.slope);
    const double anscombe = 3.0 / 8 * line.slope * line.slope; // Keeps single photons from being stretched apart.
    const double sigma = std::sqrt(line.at(level) + anscombe);
    return {level, sigma, line.slope / sigma, std::sqrt(darkest + anscombe) / sigma};
}

double typicalVariance(std::vector<BlockEnergy> blocks) {
    std::vector<Bin> bins = binsOf(blocks);
    std::ranges::sort(bins, {}, &Bin::variance);
    return bins.empty() ? 0 : bins[bins.size() * 7 / 10].variance;
}

} // namespace patchlab
