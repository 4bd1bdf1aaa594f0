#include "core/noise/evidence/counts.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"

#include <numeric>

namespace patchlab {
namespace {

/// What one cell shows, in units of the levels' spread.
enum Moment : std::uint8_t { Mean, Across, Down, Apart, Third, Fourth, AtLowest, MomentCount };
using Moments = cv::Vec<double, MomentCount>;

/// The variances are half the mean square of the steps to the next pixel, and to one further away.
Moments momentsOf(const cv::Mat1f& plane, const cv::Mat1b& gaps, double lowest, double unit) {
    constexpr int apart = 2;
    Moments sums;
    const double mean = cv::mean(plane, ~gaps)[0];
    double count = 0;
    double squares = 0;
    for (int y = 0; y + apart < plane.rows; ++y) {
        for (int x = 0; x + apart < plane.cols; ++x) {
            if ((gaps(y, x) | gaps(y, x + 1) | gaps(y + 1, x) | gaps(y + apart, x + apart)) != 0) {
                continue;
            }
            const auto variance = [&](float other) { return std::pow((other - plane(y, x)) / unit, 2) / 2; };
            const double rise = (plane(y, x) - (plane(y, x + 1) + plane(y + 1, x)) / 2) / unit;
            sums += Moments((mean - lowest) / unit, variance(plane(y, x + 1)), variance(plane(y + 1, x)),
                            variance(plane(y + apart, x + apart)), rise * rise * rise, rise * rise * rise * rise,
                            plane(y, x) == lowest ? 1 : 0);
            squares += rise * rise;
            ++count;
        }
    }
    // The cumulants of a pixel, from those of its rise above two neighbours.
    sums[Third] /= 1 - 2.0 / 8;
    sums[Fourth] = (sums[Fourth] - 3 * squares * squares / count) / (1 + 2.0 / 16);
    return sums / count;
}

std::vector<Moments> cellsIn(const Image& image, ChannelGroup group, double lowest, double unit) {
    constexpr int side = 16;
    constexpr std::size_t enough = 600;
    const std::vector<Region> places = sampleTiles(image, side);
    const std::size_t all = places.size() * group.count;
    std::vector<Moments> cells;
    for (std::size_t i = 0, count = std::min(all, enough); i < count; ++i) {
        const std::size_t index = i * all / count;
        const int channel = group.first + static_cast<int>(index / places.size());
        const Region& place = places[index % places.size()];
        cells.push_back(momentsOf(asMat(image, channel)(asRect(place)), gapsOf(image, channel, place), lowest, unit));
    }
    std::erase_if(cells, [](const Moments& cell) { return !(cell[Across] > 0); });
    return cells;
}

Moments meanOfCells(std::span<const Moments> cells) {
    return std::reduce(cells.begin(), cells.end()) / static_cast<double>(cells.size());
}

double finestVariance(const Moments& cell) {
    return (cell[Across] + cell[Down]) / 2;
}

} // namespace

std::optional<Account> noiseOfFewCounts(const Image& image, ChannelGroup group, std::span<const Levels> levels) {
    const double lowest = std::ranges::min(levels, {}, &Levels::lowest).lowest;
    const double unit = std::ranges::max(levels, {}, &Levels::highest).highest - lowest;
    std::vector<Moments> cells = unit > 0 ? cellsIn(image, group, lowest, unit) : std::vector<Moments>();
    constexpr double edged = 1.5;
    const std::size_t withEdges =
        std::erase_if(cells, [](const Moments& cell) { return cell[Apart] > edged * finestVariance(cell); });
    constexpr std::size_t fewestCells = 12;
    if (cells.size() < std::max(fewestCells, 2 * withEdges)) {
        return std::nullopt;
    }
    std::ranges::stable_sort(cells, {}, [](const Moments& cell) { return cell[Mean]; });
    const Moments all = meanOfCells(cells);
    const Moments dark = meanOfCells(std::span(cells).first(cells.size() / 2));
    const double variance = finestVariance(all);
    const bool bare = all[AtLowest] > 0.2; // With no noise of the detector's own, the line starts at the lowest value.
    const double gain = bare ? variance / all[Mean] : (variance - finestVariance(dark)) / (all[Mean] - dark[Mean]);
    const double ground = all[Mean] - variance / gain;
    // Pulses of height h and rate λ have the cumulants λh², λh³ and λh⁴. Hot pixels are rarer, and other noise
    // outweighs them.
    const double rate = std::pow(variance, 3) / (all[Third] * all[Third]);
    struct Sign {
        double found;
        double least;
        double most;
    };
    const std::array<Sign, 6> signs{{{all[Across] / all[Apart], 0.85, 1.1},
                                     {all[Down] / all[Apart], 0.85, 1.1},
                                     {rate, bare ? 0.004 : 0.04, 1.5},
                                     {all[Third] * all[Third] / (all[Fourth] * variance), bare ? 0 : 0.68, 2},
                                     {all[Third] / (variance * gain), 0.7, 2},
                                     {finestVariance(dark) / (gain * (dark[Mean] - ground)), 0.75, 1.33}}};
    if (!std::ranges::all_of(signs,
                             [](const Sign& sign) { return sign.found > sign.least && sign.found < sign.most; })) {
        return std::nullopt;
    }
    return Account(group.count,
                   {.curve = {{lowest + unit * ground, 0}, {lowest + unit, unit * std::sqrt(gain * (1 - ground))}}});
}

} // namespace patchlab
