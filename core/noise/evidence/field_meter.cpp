#include "core/noise/evidence/field_meter.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/weighing.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Each cell has four blocks. Its channels are their means and the middle and fine energies that a scene spares, in
/// units of the levels' spread; the share of the blocks that are spoilt by gaps, clipping, spikes or constancy; and
/// their whole coarse, middle and fine energies.
cv::Mat_<cv::Vec<float, 7>> measureCells(const Image& image, int channel, const Levels& levels, cv::Size grid) {
    using Samples = Eigen::Array<float, blockSide, blockSide, Eigen::RowMajor>;
    const auto [lowest, highest, median] = std::array{
        static_cast<float>(levels.lowest), static_cast<float>(levels.highest), static_cast<float>(levels.median)};
    const auto cornerAt = [](int index, int count, int size) {
        return std::clamp(cvRound((index + 0.5) * size / count) - blockSide / 2, 0, size - blockSide);
    };
    cv::Mat_<cv::Vec<float, 7>> blocks(grid * 2);
    Grid cut(blocks.cols, blockArea);
    std::vector<PatchAt> patches(blocks.cols);
    for (int row = 0; row < blocks.rows; ++row) {
        const Region rows{0, cornerAt(row, blocks.rows, image.height()), image.width(), blockSide};
        cv::Mat1f strip = asMat(image, channel)(asRect(rows));
        cv::Mat1b gaps;
        if (mayHaveGaps(image, channel, rows)) {
            gaps = gapsOf(image, channel, rows);
            strip = strip.clone().setTo(median, gaps);
        }
        for (int column = 0; column < blocks.cols; ++column) {
            const int left = cornerAt(column, blocks.cols, image.width());
            const Samples values = Samples::Map(&strip(0, left), Eigen::OuterStride<>(strip.cols));
            constexpr int mostClipped = 3;
            const bool clipped = (values.minCoeff() == lowest || values.maxCoeff() == highest) &&
                                 (values == lowest || values == highest).count() > mostClipped;
            const bool holed = !gaps.empty() && cv::countNonZero(gaps.colRange(left, left + blockSide)) > 0;
            constexpr float furthest = 1e6F; // Keeps the squares finite.
            Samples::Map(cut.row(column)) =
                ((values - median) / static_cast<float>(levels.spread())).min(furthest).max(-furthest);
            patches[column] = {cut.row(column), blockSide};
            blocks(row, column)[3] = clipped || holed ? 1 : 0;
        }
        for (int column = 0; const Block& block : measureBlocks(patches)) {
            cv::Vec<float, 7>& one = blocks(row, column++);
            // Edges and lines spare one direction of the middle rings, and the last ring.
            constexpr float calmestOfNoise = 0.62F; // The mean of the least of the three directions' energies.
            const float fine = std::min(block.energyIn({4, 5}), 2 * block.energy.back());
            constexpr double roundingNoise = 0.3; // In squared steps. Below it, whole numbers hide the noise.
            const bool constant = fine <= roundingNoise * std::pow(levels.step / levels.spread(), 2);
            // A star or a hot pixel is as white as noise, but noise never lifts one pixel so far.
            constexpr float spikeSquared = 20;
            const float peak = (Samples::Map(cut.row(column - 1)) - block.mean).abs().maxCoeff();
            one = {block.mean,
                   block.spared.back() / calmestOfNoise,
                   fine,
                   constant || peak * peak > spikeSquared * block.energyIn({}) ? 1 : one[3],
                   block.energyIn({0, 1}),
                   block.energyIn({2, 3}),
                   block.energyIn({4, 5})};
        }
    }
    cv::resize(blocks, blocks, grid, 0, 0, cv::INTER_LINEAR);
    return blocks;
}

/// What a grid of cells over one channel says of its noise.
struct Cells {
    std::vector<Reading> readings;
    cv::Mat1f pure; ///< 1 where there is white noise and little else.
};

/// Where a cell's middle energy is found, with its fine one after it. The spared ones read the noise more closely, but
/// by them a JPEG's or a texture's calm direction can pass for a field.
enum Energies : std::uint8_t { Spared = 1, Whole = 5 };

/// The deviations are divided by `gain`.
Cells cellsOf(const Image& image, int channel, const Levels& levels, double gain, cv::Size grid, Energies energies) {
    std::vector<cv::Mat1f> parts;
    cv::split(measureCells(image, channel, levels, grid), parts);
    const auto rednessOf = [&](int part) {
        constexpr float tiny = 1e-20F;
        cv::Mat1f ratio;
        cv::log((parts[part] + tiny) / (parts[part + 1] + tiny), ratio);
        cv::blur(ratio, ratio, {3, 3});
        return cv::Mat1f(cv::max(ratio, 0));
    };
    const cv::Mat1f texture = rednessOf(energies);
    // Sand has a fine redness of 0.7.
    Cells cells{{}, cv::Mat1f(((parts[3] == 0) & (rednessOf(Whole - 1) < 1) & (rednessOf(Whole) < 0.42)) / 255)};
    for (int i = 0; i < grid.area(); ++i) {
        if (parts[3](i) == 0) {
            // A scene has about 0.35 of its middle energy in the fine rings, which is far from sure.
            constexpr double leak = 0.35;
            constexpr double scatter = 0.1;
            constexpr double leastNoise = 1 / 3.0; // Of the fine energy, however much texture there seems to be.
            const double variance = parts[energies + 1](i) * std::max(leastNoise, 1 - leak * std::expm1(texture(i)));
            cells.readings.push_back({levels.median + levels.spread() * parts[0](i),
                                      levels.spread() * std::sqrt(variance) / gain,
                                      std::hypot(scatter, leak * texture(i)), i});
        }
    }
    return cells;
}

/// The means of `values` over each area of 5×5 cells that are mostly members.
std::vector<float> areaMeans(const cv::Mat1f& values, const cv::Mat1f& members) {
    cv::Mat1f sums;
    cv::Mat1f shares;
    cv::blur(values.mul(members), sums, {5, 5});
    cv::blur(members, shares, {5, 5});
    std::vector<float> means;
    for (int i = 0; i < values.size().area(); ++i) {
        if (shares(i) > 0.5F) {
            means.push_back(sums(i) / shares(i));
        }
    }
    return means;
}

/// Texture only adds. So the evidence is an area of pure noise that is stronger than all that another area holds, both
/// as they are and with the brightness allowed for.
bool isUneven(const Cells& cells) {
    const auto showsBeside = [&](const ChannelNoise& noise) {
        constexpr float plainExcess = 0.4F; // In the logarithm: half as much again.
        constexpr double leastPureShare = 0.02;
        cv::Mat1f excess(cells.pure.size(), 0);
        cv::Mat1f heard(cells.pure.size(), 0);
        for (const Reading& reading : cells.readings) {
            excess(reading.cell) = static_cast<float>(std::log(reading.sigma / sigmaAt(noise, reading.level)));
            heard(reading.cell) = 1;
        }
        const std::vector<float> pure = areaMeans(excess, cells.pure);
        return static_cast<double>(pure.size()) > leastPureShare * excess.size().area() &&
               quantiles(pure, std::array{0.85}).front() >
                   plainExcess + quantiles(areaMeans(excess, heard), std::array{0.1}).front();
    };
    constexpr std::size_t fewestCells = 100;
    const Testimony even{.readings = cells.readings, .lopsidedness = 0};
    return cells.readings.size() >= fewestCells && showsBeside({{{0, cells.readings.front().sigma}}}) &&
           showsBeside(weighed(even, levelPrior(even)));
}

} // namespace

std::optional<Testimony> readPlaces(const Survey& survey, const Account& guess) {
    constexpr int mostCells = 64;
    const Image& image = survey.image();
    const int count = survey.group().count;
    Testimony evidence{
        .cells = {std::min(mostCells, image.width() / blockSide), std::min(mostCells, image.height() / blockSide)}};
    const auto cellsIn = [&](int i, Energies energies) {
        return cellsOf(image, survey.group().first + i, survey.levels()[i], gainOf(guess, i), evidence.cells, energies);
    };
    if (!isUneven(cellsIn(count / 2, Whole))) {
        return std::nullopt;
    }
    for (int i = 0; i < count; ++i) {
        std::ranges::copy(cellsIn(i, Spared).readings, std::back_inserter(evidence.readings));
    }
    return evidence;
}

} // namespace patchlab
