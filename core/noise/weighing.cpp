#include "core/noise/weighing.h"

#include <Eigen/SparseCholesky>

namespace patchlab {
namespace {

/// One round of reweighted least squares, for the step in the logarithms of the cells' factors and then of the points'
/// deviations. Only the lower triangle is kept.
class Round {
public:
    Round(const Eigen::VectorXd& logs, int cells)
        : logs_(logs), cells_(cells), points_(static_cast<int>(logs.size()) - cells),
          ofPoints_(Eigen::MatrixXd::Zero(points_, points_)), sums_(Eigen::VectorXd::Zero(logs.size())) {}

    void addPrior(const Prior& prior) {
        const double own = prior.pointDoubt * prior.pointDoubt;
        const double common = prior.levelDoubt * prior.levelDoubt;
        const Eigen::MatrixXd precision =
            (Eigen::MatrixXd::Identity(points_, points_).array() - common / (own + points_ * common)) / own;
        ofPoints_ += precision;
        sums_.tail(points_) -= precision * logs_.tail(points_);
    }

    /// Neighbours pull on each other, unless a seam parts them.
    void addSmoothness(int columns) {
        const double pull = 6 * std::sqrt(cells_); // The finer the grid, the smaller a smooth field's steps.
        constexpr double seam = 0.06;              // A step between neighbours at which their pull is halved.
        constexpr double anchor = 4e-4;            // Settles what the field and the curve could trade.
        for (int cell = 0; cell < cells_; ++cell) {
            terms_.emplace_back(cell, cell, anchor);
            for (const int other : {cell % columns > 0 ? cell - 1 : -1, cell - columns}) {
                if (other >= 0) {
                    const double step = logs_[cell] - logs_[other];
                    const double tie = pull / (1 + std::pow(step / seam, 2));
                    terms_.insert(terms_.end(), {{cell, cell, tie}, {other, other, tie}, {cell, other, -tie}});
                    sums_[cell] -= tie * step;
                    sums_[other] += tie * step;
                }
            }
        }
    }

    void addReading(const Reading& reading, const ChannelNoise& fit, double lopsidedness) {
        const double expected = sigmaAt(fit, reading.level);
        const double miss = std::log(reading.sigma / expected) - (cells_ > 0 ? logs_[reading.cell] : 0);
        // Any other reading may be far too low too, but seldom is. A bound that the fit keeps does not pull.
        const std::array tilts = reading.bound ? std::array{0.0, 1.0} : std::array{lopsidedness / 6, lopsidedness};
        const double weight = 1 / (std::pow(reading.doubt, 2) + std::pow(tilts.at(miss > 0 ? 1 : 0) * miss, 2));
        const double excess = reading.bound ? std::min(miss, 0.0) : miss;
        // The variance is linear between the points, so each has its part of it.
        const auto above = std::ranges::lower_bound(fit.curve, reading.level, {}, &NoisePoint::level);
        const auto upper = static_cast<int>(std::min(above - fit.curve.begin(), std::ssize(fit.curve) - 1));
        const int lower = std::max(0, upper - 1);
        const double beyond = std::max(0.0, fit.curve[upper].level - reading.level);
        const double part = lower == upper ? 0
                                           : beyond / (fit.curve[upper].level - fit.curve[lower].level) *
                                                 std::pow(fit.curve[lower].sigma / expected, 2);
        for (const auto& [point, share] : {std::pair(lower, part), {upper, 1 - part}}) {
            ofPoints_(point, lower) += weight * share * part;
            ofPoints_(point, upper) += weight * share * (1 - part);
            sums_[cells_ + point] += weight * share * excess;
            if (cells_ > 0) {
                terms_.insert(terms_.end(), {{cells_ + point, reading.cell, weight * share},
                                             {reading.cell, reading.cell, weight * share}});
                sums_[reading.cell] += weight * share * excess;
            }
        }
    }

    [[nodiscard]] Eigen::VectorXd step() {
        for (int i = 0; i < ofPoints_.size(); ++i) {
            terms_.emplace_back(cells_ + i % points_, cells_ + i / points_, ofPoints_(i));
        }
        Eigen::SparseMatrix<double> normal(sums_.size(), sums_.size());
        normal.setFromTriplets(terms_.begin(), terms_.end());
        return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(normal).solve(sums_);
    }

private:
    const Eigen::VectorXd& logs_;
    int cells_;
    int points_;
    std::vector<Eigen::Triplet<double>> terms_;
    Eigen::MatrixXd ofPoints_;
    Eigen::VectorXd sums_;
};

} // namespace

Prior levelPrior(const Testimony& evidence) {
    constexpr int points = 8;
    std::vector<Reading> readings = evidence.readings;
    std::ranges::stable_sort(readings, {}, &Reading::level);
    Prior prior;
    for (int point = 0; point < points; ++point) {
        // Half way between equal steps in the level, and in the number of readings.
        const double even = std::lerp(readings.front().level, readings.back().level, point / (points - 1.0));
        const double level = (even + readings[point * (readings.size() - 1) / (points - 1)].level) / 2;
        if (point == 0 || level > prior.curve.back().level) {
            prior.curve.push_back({level, readings[readings.size() / 2].sigma});
        }
    }
    return prior;
}

ChannelNoise weighed(const Testimony& evidence, const Prior& prior) {
    constexpr int rounds = 7;
    const int cells = evidence.cells.area();
    Eigen::VectorXd logs = Eigen::VectorXd::Zero(cells + std::ssize(prior.curve));
    ChannelNoise fit{prior.curve};
    const auto placeCurve = [&](double shift) {
        std::ranges::transform(prior.curve, logs.tail(prior.curve.size()), fit.curve.begin(),
                               [&](NoisePoint point, double change) {
                                   return NoisePoint{point.level, point.sigma * std::exp(change + shift)};
                               });
    };
    for (int index = 0; index < rounds; ++index) {
        Round round(logs, cells);
        round.addPrior(prior);
        round.addSmoothness(evidence.cells.width);
        for (const Reading& reading : evidence.readings) {
            // The loss tilts little by little, or the fit would settle on the lowest reading.
            round.addReading(reading, fit, std::min(evidence.lopsidedness, index * index / 4.0));
        }
        logs += round.step();
        placeCurve(0);
    }
    if (cells > 0) {
        constexpr double weakest = 1e-3;
        const double strongest = logs.head(cells).maxCoeff();
        const Eigen::ArrayXf factors = (logs.head(cells).array() - strongest).exp().max(weakest).cast<float>();
        fit.field = {evidence.cells.width, evidence.cells.height, {factors.begin(), factors.end()}};
        placeCurve(strongest);
    }
    return fit;
}

} // namespace patchlab
