#include "core/noise/evidence/field_meter.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/weighing.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Of a block, in units of the levels' spread. `Middle` and `Fine` are the energies that edges and lines spare.
/// `Surprise` is the square by which the logarithm of `Fine` departs from that of the blocks around. `Spoilt` is 1 if
/// it has gaps, is clipped or is constant.
enum Measure : std::uint8_t { Level, Middle, Fine, Surprise, Spoilt, MeasureCount };
using Measures = cv::Vec<float, MeasureCount>;

Measures measuresOf(const Block& block, double step, bool spoilt) {
    constexpr double roundingNoise = 0.3; // In squared steps. Below it, whole numbers hide the noise.
    const float least = std::numeric_limits<float>::min();
    const float fine = std::max(least, std::min(block.energyIn({4, 5}), 2 * block.energy.back()));
    spoilt = spoilt || fine <= roundingNoise * step * step + least;
    return {block.mean, std::max(least, block.calmMiddle()), fine, std::log(fine), spoilt ? 1.0F : 0.0F};
}

cv::Mat1f meansAround(const cv::Mat1f& cells, int side) {
    cv::Mat1f means;
    cv::blur(cells, means, {side, side});
    return means;
}

/// For each measure, its mean over each cell's four blocks.
std::vector<cv::Mat1f> measureCells(const Image& image, int channel, const Levels& levels, cv::Size grid) {
    using Samples = Eigen::Array<float, blockSide, blockSide, Eigen::RowMajor>;
    const auto [lowest, highest, median] = std::array{
        static_cast<float>(levels.lowest), static_cast<float>(levels.highest), static_cast<float>(levels.median)};
    const auto cornerAt = [](int index, int count, int size) {
        return std::clamp(cvRound((index + 0.5) * size / count) - blockSide / 2, 0, size - blockSide);
    };
    cv::Mat_<Measures> blocks(grid * 2);
    Grid cut(blocks.cols, blockArea);
    std::vector<PatchAt> patches(blocks.cols);
    std::vector<bool> spoilt(blocks.cols);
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
            spoilt[column] = clipped || (!gaps.empty() && cv::countNonZero(gaps.colRange(left, left + blockSide)) > 0);
            constexpr float furthest = 1e6F; // Keeps the squares finite.
            Samples::Map(cut.row(column)) =
                ((values - median) / static_cast<float>(levels.spread())).min(furthest).max(-furthest);
            patches[column] = {cut.row(column), blockSide};
        }
        for (int column = 0; const Block& block : measureBlocks(patches)) {
            blocks(row, column) = measuresOf(block, levels.step / levels.spread(), spoilt[column]);
            ++column;
        }
    }
    std::vector<cv::Mat1f> parts;
    cv::split(blocks, parts);
    cv::pow(parts[Surprise] - meansAround(parts[Surprise], 7), 2, parts[Surprise]);
    for (cv::Mat1f& part : parts) {
        cv::resize(part, part, grid, 0, 0, cv::INTER_LINEAR);
    }
    return parts;
}

/// What a grid of cells over one channel says of its noise.
struct Cells {
    std::vector<Reading> readings;
    cv::Mat1f fine; ///< All the fine energy, the scene's too, in a unit of its own.
    cv::Mat1f pure; ///< 1 where there is white noise and little else.
};

Cells cellsOf(const Image& image, int channel, const Levels& levels, cv::Size grid) {
    const std::vector<cv::Mat1f> parts = measureCells(image, channel, levels, grid);
    std::array<cv::Mat1f, 2> logs;
    cv::log(parts[Middle], logs[0]);
    cv::log(parts[Fine], logs[1]);
    const cv::Mat1f redness = cv::max(meansAround(logs[0] - logs[1], 3), 0);
    cv::Mat1f unsteadiness;
    cv::sqrt(cv::max(meansAround(parts[Surprise], 3), 0), unsteadiness);
    Cells cells{{}, parts[Fine], cv::Mat1f(grid, 0)};
    for (int i = 0; i < grid.area(); ++i) {
        if (parts[Spoilt](i) != 0) {
            continue;
        }
        // White noise has no redness, where sand has 0.7, and an unsteadiness of 0.3, where grass has 0.5 or more.
        constexpr double stillNoise = 0.4;
        constexpr double chanceUnsteadiness = 0.3;
        cells.pure(i) = std::max(redness(i), unsteadiness(i)) < stillNoise ? 1 : 0;
        // What the scene adds to the logarithm of the deviation, give or take twice as much.
        constexpr double leak = 0.15;
        constexpr double plainDoubt = 0.1;
        const double texture = leak * (redness(i) + 2 * std::max(0.0, unsteadiness(i) - chanceUnsteadiness));
        cells.readings.push_back({levels.median + levels.spread() * parts[Level](i),
                                  levels.spread() * std::sqrt(parts[Fine](i)) * std::exp(-texture),
                                  std::hypot(plainDoubt, 2 * texture), i});
    }
    return cells;
}

/// The means of `values` over each area of 5×5 cells that are mostly members.
std::vector<float> areaMeans(const cv::Mat1f& values, const cv::Mat1f& members) {
    const cv::Mat1f sums = meansAround(values.mul(members), 5);
    const cv::Mat1f shares = meansAround(members, 5);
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
        constexpr float plainExcess = 0.33F; // In the logarithm: two fifths more.
        constexpr double leastPureShare = 0.02;
        cv::Mat1f excess(cells.pure.size(), 0);
        cv::Mat1f heard(cells.pure.size(), 0);
        for (const Reading& reading : cells.readings) {
            excess(reading.cell) =
                static_cast<float>(std::log(std::sqrt(cells.fine(reading.cell)) / sigmaAt(noise, reading.level)));
            heard(reading.cell) = 1;
        }
        const std::vector<float> pure = areaMeans(excess, cells.pure);
        return static_cast<double>(pure.size()) > leastPureShare * excess.size().area() &&
               quantile(pure, 0.85) > plainExcess + quantile(areaMeans(excess, heard), 0.1);
    };
    constexpr std::size_t fewestCells = 100;
    const Testimony even{.readings = cells.readings, .lopsidedness = 0};
    return cells.readings.size() >= fewestCells && showsBeside({{{0, cells.readings.front().sigma}}}) &&
           showsBeside(weighed(even, levelPrior(even)));
}

} // namespace

std::optional<Testimony> readPlaces(const Survey& survey, const Account& guess, int leader, const Levels& levels) {
    constexpr int mostCells = 64;
    const Image& image = survey.image();
    Testimony evidence{
        .cells = {std::min(mostCells, image.width() / blockSide), std::min(mostCells, image.height() / blockSide)}};
    const Cells leading = cellsOf(image, leader, levels, evidence.cells);
    if (!isUneven(leading)) {
        return std::nullopt;
    }
    for (int i = 0; i < survey.group().count; ++i) {
        const int channel = survey.group().first + i;
        for (Reading reading : channel == leader
                                   ? leading.readings
                                   : cellsOf(image, channel, survey.levels()[i], evidence.cells).readings) {
            reading.sigma /= gainOf(guess, i);
            evidence.readings.push_back(reading);
        }
    }
    return evidence.readings.empty() ? std::nullopt : std::optional(std::move(evidence));
}

} // namespace patchlab
