#include "core/noise/evidence/field_meter.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/evidence/blocks.h"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>
#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr int knotCount = 8;
using Knots = Eigen::Matrix<double, knotCount, 1>;

/// What a grid of cells over one channel says of its noise.
struct Cells {
    cv::Mat1f logVariance;
    cv::Mat1f weights; ///< One over the squared error of that. Zero without data.
    cv::Mat1f pure;    ///< 1 where there is white noise and little else.
    cv::Mat1f levels;
    Knots knots; ///< The levels between which the curve is linear.

    [[nodiscard]] Knots sharesOfKnots(int cell) const {
        const double level = std::clamp<double>(levels(cell), knots[0], knots[knotCount - 1]);
        const auto upper = std::lower_bound(knots.begin() + 1, knots.end() - 1, level) - knots.begin();
        Knots shares = Knots::Zero();
        shares[upper] = (level - knots[upper - 1]) / (knots[upper] - knots[upper - 1]);
        shares[upper - 1] = 1 - shares[upper];
        return shares;
    }
};

/// Each cell has four blocks. Its channels are their means and their coarse, middle and fine energies, in units of
/// the levels' spread, and the share of the blocks that are spoilt by gaps, clipping, spikes or constancy.
cv::Mat_<cv::Vec<float, 5>> measureCells(const Image& image, int channel, const Levels& levels, cv::Size grid) {
    using Samples = Eigen::Array<float, blockSide, blockSide, Eigen::RowMajor>;
    const auto [lowest, highest, median] = std::array{
        static_cast<float>(levels.lowest), static_cast<float>(levels.highest), static_cast<float>(levels.median)};
    const auto cornerAt = [](int index, int count, int size) {
        return std::clamp(cvRound((index + 0.5) * size / count) - blockSide / 2, 0, size - blockSide);
    };
    cv::Mat_<cv::Vec<float, 5>> blocks(grid * 2);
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
            blocks(row, column)[4] = clipped || holed ? 1 : 0;
        }
        for (int column = 0; const Block& block : measureBlocks(patches)) {
            cv::Vec<float, 5>& one = blocks(row, column++);
            constexpr double roundingNoise = 0.3; // In squared steps. Below it, whole numbers hide the noise.
            const bool constant = block.energyIn({4, 5}) <= roundingNoise * std::pow(levels.step / levels.spread(), 2);
            // A star or a hot pixel is as white as noise, but noise never lifts one pixel so far.
            constexpr float spikeSquared = 20;
            const float peak = (Samples::Map(cut.row(column - 1)) - block.mean).abs().maxCoeff();
            one = {block.mean, block.energyIn({0, 1}), block.energyIn({2, 3}), block.energyIn({4, 5}),
                   constant || peak * peak > spikeSquared * block.energyIn({}) ? 1 : one[4]};
        }
    }
    cv::resize(blocks, blocks, grid, 0, 0, cv::INTER_LINEAR);
    return blocks;
}

std::optional<Cells> cellsOf(const Image& image, int channel, const Levels& levels, cv::Size grid) {
    std::vector<cv::Mat1f> parts;
    cv::split(measureCells(image, channel, levels, grid), parts);
    const auto redness = [&](int ring) {
        constexpr float tiny = 1e-20F;
        cv::Mat1f ratio;
        cv::log((parts[ring] + tiny) / (parts[ring + 1] + tiny), ratio);
        cv::blur(ratio, ratio, {3, 3});
        return cv::Mat1f(cv::max(ratio, 0));
    };
    const cv::Mat1f coarse = redness(1);
    const cv::Mat1f fine = redness(2);
    Cells cells{cv::Mat1f(grid, 0), cv::Mat1f(grid, 0), cv::Mat1f(grid, 0), parts[0]};
    std::vector<float> usable;
    for (int i = 0; i < grid.area(); ++i) {
        if (parts[4](i) == 0) {
            // A scene has about 0.35 of its middle energy in the fine rings, which is far from sure.
            constexpr float leak = 0.35F;
            constexpr float scatter = 0.2F;
            constexpr float leastNoise = 1 / 3.0F; // Of the fine energy, however much texture there seems to be.
            cells.logVariance(i) = std::log(parts[3](i) * std::max(leastNoise, 1 - leak * std::expm1(fine(i))));
            cells.weights(i) = 1 / (scatter * scatter + 4 * leak * leak * fine(i) * fine(i));
            cells.pure(i) = fine(i) < 0.42F && coarse(i) < 1 ? 1 : 0; // Sand has a fine redness of 0.7.
            usable.push_back(cells.levels(i));
        }
    }
    constexpr std::size_t fewestCells = 100;
    std::ranges::sort(usable);
    if (usable.size() < fewestCells || usable.front() == usable.back()) {
        return std::nullopt;
    }
    for (int knot = 0; knot < knotCount; ++knot) {
        const double share = knot / (knotCount - 1.0);
        cells.knots[knot] = (usable[knot * (usable.size() - 1) / (knotCount - 1)] +
                             std::lerp(double{usable.front()}, double{usable.back()}, share)) /
                            2;
    }
    return cells;
}

/// Keeps knots without cells near their neighbours.
Eigen::Matrix<double, knotCount, knotCount> curveStiffness() {
    constexpr double stiffness = 100;
    const auto identity = Eigen::Matrix<double, knotCount, knotCount>::Identity();
    const Eigen::MatrixXd steps = identity.topRows(knotCount - 1) - identity.bottomRows(knotCount - 1);
    return stiffness * steps.transpose() * steps;
}

/// The logarithm of the variance at each knot, beside a known field.
Knots curveBeside(const Cells& cells, const cv::Mat1f& field) {
    Eigen::Matrix<double, knotCount, knotCount> normal = curveStiffness();
    Knots sums = Knots::Zero();
    for (int i = 0; i < field.size().area(); ++i) {
        const Knots shares = cells.sharesOfKnots(i);
        normal += cells.weights(i) * shares * shares.transpose();
        sums += cells.weights(i) * (cells.logVariance(i) - field(i)) * shares;
    }
    return normal.ldlt().solve(sums);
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
    const auto showsIn = [&](const cv::Mat1f& values) {
        constexpr float plainExcess = 0.8F; // In the logarithm of the variance: half as much again in the deviation.
        constexpr double leastPureShare = 0.02;
        const std::vector<float> pure = areaMeans(values, cells.pure);
        return static_cast<double>(pure.size()) > leastPureShare * values.size().area() &&
               quantiles(pure, std::array{0.85}).front() >
                   plainExcess +
                       quantiles(areaMeans(values, cv::Mat1f((cells.weights > 0) / 255)), std::array{0.1}).front();
    };
    if (!showsIn(cells.logVariance)) {
        return false;
    }
    const Knots curve = curveBeside(cells, cv::Mat1f(cells.levels.size(), 0));
    cv::Mat1f excess = cells.logVariance.clone();
    for (int i = 0; i < excess.size().area(); ++i) {
        excess(i) -= static_cast<float>(cells.sharesOfKnots(i).dot(curve));
    }
    return showsIn(excess);
}

/// The logarithm of the variance's factor in each cell. It is fitted together with a curve by reweighted least squares,
/// in which neighbours pull on each other unless a seam parts them.
cv::Mat1f fitField(const Cells& cells) {
    constexpr double pull = 100;
    constexpr double seam = 0.12; // A step between neighbours at which their pull is halved.
    constexpr int rounds = 5;
    const cv::Size grid = cells.levels.size();
    const int count = grid.area();
    Eigen::VectorXd fit = Eigen::VectorXd::Zero(count + knotCount);
    for (int round = 0; round < rounds; ++round) {
        std::vector<Eigen::Triplet<double>> terms;
        Eigen::VectorXd sums = Eigen::VectorXd::Zero(fit.size());
        Eigen::Matrix<double, knotCount, knotCount> ofKnots = curveStiffness();
        for (int i = 0; i < count; ++i) {
            const Knots shares = cells.sharesOfKnots(i);
            const double above = round == 0 ? 0 : cells.logVariance(i) - fit[i] - shares.dot(fit.tail(knotCount));
            // A cell far above the fit holds texture.
            const double weight = cells.weights(i) / (1 + std::pow(std::max(0.0, above) / 3, 2) * cells.weights(i));
            constexpr double anchor = 1e-4; // Settles what the field and the curve could trade.
            terms.emplace_back(i, i, weight + anchor);
            sums[i] = weight * cells.logVariance(i);
            sums.tail(knotCount) += sums[i] * shares;
            ofKnots += weight * shares * shares.transpose();
            for (int knot = 0; knot < knotCount; ++knot) {
                terms.emplace_back(count + knot, i, weight * shares[knot]);
            }
            for (const int other : {i % grid.width > 0 ? i - 1 : -1, i - grid.width}) {
                if (other >= 0) {
                    const double tie = pull / (1 + std::pow((fit[i] - fit[other]) / seam, 2));
                    terms.insert(terms.end(), {{i, i, tie}, {other, other, tie}, {i, other, -tie}});
                }
            }
        }
        for (int i = 0; i < knotCount * knotCount; ++i) {
            terms.emplace_back(count + i / knotCount, count + i % knotCount, ofKnots(i));
        }
        Eigen::SparseMatrix<double> normal(fit.size(), fit.size());
        normal.setFromTriplets(terms.begin(), terms.end());
        fit = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(normal).solve(sums);
    }
    cv::Mat1f field(grid);
    Eigen::VectorXf::Map(field[0], count) = (fit.head(count).array() - fit.head(count).maxCoeff()).cast<float>();
    return field;
}

std::vector<NoisePoint> pointsOf(const Cells& cells, const Knots& curve, const Levels& levels) {
    constexpr double byChance = 0.4; // What texture and scatter make of a constant variance, in the logarithm.
    const auto sigmaOf = [&](double logVariance) { return levels.spread() * std::exp(logVariance / 2); };
    if (curve.maxCoeff() - curve.minCoeff() < byChance) {
        return {{levels.median, sigmaOf(curve.mean())}};
    }
    std::vector<NoisePoint> points(knotCount);
    std::ranges::transform(cells.knots, curve, points.begin(), [&](double level, double logVariance) {
        return NoisePoint{levels.median + levels.spread() * level, sigmaOf(logVariance)};
    });
    return points;
}

} // namespace

std::optional<Account> unevenNoise(const Survey& survey, const Account& guess) {
    const Image& image = survey.image();
    const ChannelGroup group = survey.group();
    const std::span<const Levels> levels = survey.levels();
    constexpr int mostCells = 64;
    const cv::Size grid(std::min(mostCells, image.width() / blockSide),
                        std::min(mostCells, image.height() / blockSide));
    const auto cellsIn = [&](int i) { return cellsOf(image, group.first + i, levels[i], grid); };
    const std::optional<Cells> leading = grid.empty() ? std::nullopt : cellsIn(group.count / 2);
    if (!leading || !isUneven(*leading)) {
        return std::nullopt;
    }
    const cv::Mat1f field = fitField(*leading);
    constexpr float weakest = 1e-3F;
    std::vector<float> factors(field.total());
    std::ranges::transform(field, factors.begin(), [&](float value) { return std::max(weakest, std::exp(value / 2)); });
    const NoiseMap map(grid.width, grid.height, std::move(factors));
    Account channels = guess;
    for (int i = 0; i < group.count; ++i) {
        const std::optional<Cells> own = cellsIn(i);
        const Cells& cells = own ? *own : *leading;
        channels[i].curve = pointsOf(cells, curveBeside(cells, field), levels[own ? i : group.count / 2]);
        channels[i].spectrum = whiteSpectrum;
        channels[i].field = map;
    }
    return channels;
}

} // namespace patchlab
