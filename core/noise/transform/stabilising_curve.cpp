#include "core/noise/transform/stabilising_curve.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patchlab {
namespace {

/// Keeps a curve that touches zero from stretching the values without bound.
constexpr double smallestRelativeSigma = 1e-4;

double varianceSlope(const NoisePoint& lower, const NoisePoint& upper) {
    return (upper.sigma * upper.sigma - lower.sigma * lower.sigma) / (upper.level - lower.level);
}

/// The variance's slope then grows as the deviation does, over a wide range.
bool isProportional(const std::vector<NoisePoint>& curve) {
    const NoisePoint& middle = curve[curve.size() / 2];
    const double range = curve.back().sigma / curve.front().sigma;
    // Between the halves it grows by about the range to the power 0.5, and for photons not at all.
    return curve.size() > 2 && range > 2 &&
           varianceSlope(middle, curve.back()) > std::pow(range, 0.15) * varianceSlope(curve.front(), middle);
}

/// Adds Anscombe's 3/8 of a photon to the variance, which keeps single photons from being stretched apart.
std::vector<NoisePoint> withAnscombeTerm(const std::vector<NoisePoint>& curve) {
    const double floor = smallestRelativeSigma * std::ranges::max(curve, {}, &NoisePoint::sigma).sigma;
    std::vector<NoisePoint> points = curve;
    for (std::size_t i = 0; i < curve.size() && curve.size() > 1; ++i) {
        // A photon has one size. What the slope gains towards the bright end is noise of another kind.
        const double slope = varianceSlope(curve[i == 0 ? 0 : i - 1], curve[std::min(i + 1, curve.size() - 1)]);
        const double photon = std::max(0.0, std::min(slope, varianceSlope(curve.front(), curve[curve.size() / 2])));
        points[i].sigma = std::max(floor, std::sqrt(curve[i].sigma * curve[i].sigma + 3.0 / 8 * photon * photon));
    }
    return points;
}

/// Speckle has no photons to allow for. Its darkest field has pixels far below its mean, so the curve goes on down.
std::vector<NoisePoint> continuedDownwards(std::vector<NoisePoint> curve) {
    const NoisePoint middle = curve[curve.size() / 2];
    const double run = (middle.level - curve.front().level) / (middle.sigma - curve.front().sigma);
    for (int halving = 0; halving < 2 && run > 0 && std::isfinite(run); ++halving) {
        const NoisePoint first = curve.front();
        curve.insert(curve.begin(), {first.level - run * first.sigma / 2, first.sigma / 2});
    }
    constexpr double ofOneLook =
        std::numbers::pi * std::numbers::pi / 6; // The variance of its logarithm, where the relative variance is 1.
    const double excess = std::sqrt(1 + (ofOneLook - 1) * std::min(1.0, 1 / (run * run)));
    std::ranges::for_each(curve, [&](NoisePoint& point) { point.sigma *= excess; });
    return curve;
}

} // namespace

StabilisingCurve::StabilisingCurve(const ChannelNoise& noise, double centre)
    : proportional_(isProportional(noise.curve)) {
    const std::vector<NoisePoint> points =
        proportional_ ? continuedDownwards(noise.curve) : withAnscombeTerm(noise.curve);
    pieces_.push_back({points.size() == 1 ? centre : points.front().level, 0, points.front().sigma, 0});
    for (std::size_t i = 0; i < points.size() && points.size() > 1; ++i) {
        const double slope =
            i + 1 < points.size() ? varianceSlope(points[i], points[i + 1]) : std::max(0.0, pieces_.back().slope);
        pieces_.push_back({points[i].level, pieces_.back().stabilise(points[i].level), points[i].sigma, slope});
    }
    byLevel_ = indexBy(&Piece::level);
    const double shift = stabilise(centre);
    for (Piece& piece : pieces_) {
        piece.stable -= shift;
    }
    byStable_ = indexBy(&Piece::stable);
}

StabilisingCurve::Index StabilisingCurve::indexBy(double Piece::* coordinate) const {
    Index index;
    for (const Piece& piece : std::span(pieces_).subspan(1)) {
        index.ends.push_back(piece.*coordinate);
    }
    if (index.ends.size() > 1 && index.ends.back() > index.ends.front()) {
        // The first cell lies before the first end, and the last beyond the last.
        index.scale = (Index::cells - 3) / (index.ends.back() - index.ends.front());
        index.origin = index.ends.front() - 1 / index.scale;
        for (int cell = 1; cell < Index::cells; ++cell) {
            index.first.at(cell) = static_cast<int>(
                std::ranges::lower_bound(index.ends, index.origin + cell / index.scale) - index.ends.begin());
        }
    }
    index.ends.push_back(INFINITY);
    return index;
}

double levelBeforeCut(double mean, double sigma) {
    constexpr double reach = 4; // In deviations. Further off, the cut moves the mean by less than 10⁻⁵ of one.
    if (!(mean < reach * sigma)) {
        return mean;
    }
    // Newton's method on zΦ(z) + φ(z), which is convex, so the steps fall steadily to the root.
    const double target = mean / sigma;
    double z = std::max(0.0, target);
    for (int step = 0; step < 3; ++step) {
        const double below = std::erfc(-z / std::numbers::sqrt2) / 2;
        const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
        z = std::max(0.0, (target - density) / below);
    }
    return z * sigma;
}

} // namespace patchlab
