#include "core/repair/outliers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace patchlab {
namespace {

constexpr double outlierDeviations = 5;

using Ring = std::array<float, 8>; // The four beside a pixel, and then the four at its corners.

/// `offset` is in steps, and is mirrored at the edges.
float valueNear(const OutlierTest& test, cv::Point at, cv::Point offset) {
    const auto moved = [&](int from, int by, int size) {
        const int to = from + by * test.step;
        return to >= 0 && to < size ? to : std::clamp(from - by * test.step, 0, size - 1);
    };
    return test.plane(moved(at.y, offset.y, test.plane.rows), moved(at.x, offset.x, test.plane.cols));
}

Ring ringAround(const OutlierTest& test, cv::Point at) {
    const auto near = [&](int x, int y) { return valueNear(test, at, {x, y}); };
    return {near(0, -1), near(0, 1), near(-1, 0), near(1, 0), near(-1, -1), near(1, -1), near(-1, 1), near(1, 1)};
}

/// How far the pixels beside one are raised with it. In a mosaic those of the other colours are nearer, and show more.
double liftAround(const OutlierTest& test, cv::Point at, double sign) {
    Ring ring = ringAround(test, at);
    const auto middleOfFour = [](std::span<float> four) {
        std::ranges::sort(four);
        return (four[1] + four[2]) / 2.0;
    };
    const double own = sign * (middleOfFour(std::span(ring).first(4)) - middleOfFour(std::span(ring).last(4)));
    if (test.step == 1 || !at.inside({1, 1, test.plane.cols - 2, test.plane.rows - 2})) {
        return own;
    }
    const auto raised = [&](int x, int y) {
        return test.plane(at.y + y, at.x + x) - test.middleAround(at + cv::Point(x, y));
    };
    std::array others{raised(0, -1), raised(0, 1), raised(-1, 0), raised(1, 0)};
    return std::max(own, sign * middleOfFour(others));
}

/// The 24 pixels around one, from the lowest.
std::vector<float> surroundingsOf(const OutlierTest& test, cv::Point at) {
    std::vector<float> values;
    for (int index = 0; index < 25; ++index) {
        if (index != 12) {
            values.push_back(valueNear(test, at, {index % 5 - 2, index / 5 - 2}));
        }
    }
    std::ranges::sort(values);
    return values;
}

} // namespace

float OutlierTest::middleAround(cv::Point at) const {
    Ring ring = ringAround(*this, at);
    if (!std::isfinite(std::accumulate(ring.begin(), ring.end(), 0.0F))) {
        return NAN;
    }
    std::ranges::sort(ring);
    return std::midpoint(ring[3], ring[4]);
}

bool OutlierTest::isExtreme(cv::Point at) const {
    const Ring ring = ringAround(*this, at);
    const float value = plane(at);
    return std::ranges::count_if(ring, [&](float other) { return other > value; }) <= 1 ||
           std::ranges::count_if(ring, [&](float other) { return other < value; }) <= 1;
}

/// One neighbour may be wrong too, so the excess is taken over the second of them. That also spares thin lines.
bool OutlierTest::standsOut(cv::Point at, const Sigma& sigma, bool pinned) const {
    constexpr double rangeShare = 2; // Texture makes peaks of up to twice the range around them.
    constexpr double liftRatio = 6;  // Even a star of σ = 0.6 pixels has an excess of only four times its lift.
    Ring ring = ringAround(*this, at);
    std::ranges::sort(ring);
    const double sign = plane(at) > ring[6] ? 1 : -1;
    const double base = ring[sign > 0 ? 6 : 1];
    const double excess = sign * (plane(at) - base);
    // Noise that grows with the level is skewed, so its deviation is taken halfway.
    if (excess <= ring[6] - ring[1] || excess <= outlierDeviations * sigma(base + sign * excess / 2) ||
        excess <= liftRatio * liftAround(*this, at, sign)) {
        return false;
    }
    const std::vector<float> around = surroundingsOf(*this, at);
    constexpr double rangeOfNoise = 3; // Deviations, between those two of 24 values.
    return pinned || excess > rangeShare * (around[22] - around[1] - rangeOfNoise * sigma(base));
}

std::pair<std::vector<cv::Point>, float> OutlierTest::clusterAt(cv::Point at, const Sigma& sigma) const {
    constexpr double liftRatio =
        20; // A star of σ = 0.6 pixels between four of them has an excess of 16 times its lift.
    constexpr double rangeShare = 4;
    const Ring ring = ringAround(*this, at);
    const auto [lowest, highest] = std::ranges::minmax(ring);
    if (highest - lowest < liftRatio * sigma(lowest) / 2) {
        return {};
    }
    const float ground = surroundingsOf(*this, at)[12];
    const double sign = plane(at) > ground ? 1 : -1;
    const auto height = [&](cv::Point offset) { return sign * (valueNear(*this, at, offset) - ground); };
    const double half = height({}) / 2;
    std::vector<cv::Point> members;
    std::array<std::vector<double>, 2> others; // Those beside the cluster, and those further off.
    const auto inCluster = [&](cv::Point offset) { return offset.inside({-1, -1, 3, 3}) && height(offset) > half; };
    double excess = 2 * half;
    for (int index = 0; index < 25; ++index) {
        const cv::Point offset(index % 5 - 2, index / 5 - 2);
        if (inCluster(offset)) {
            members.push_back(at + offset * step);
            excess = std::min(excess, height(offset));
        } else {
            const bool beside = std::ranges::any_of(std::array<cv::Point, 4>{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}},
                                                    [&](cv::Point side) { return inCluster(offset + side); });
            others.at(beside ? 0 : 1).push_back(height(offset));
        }
    }
    std::erase_if(members, [&](cv::Point member) { return !member.inside({{}, plane.size()}); });
    if (members.size() < 3 || members.size() > 5 || others[1].empty()) {
        return {};
    }
    const double lift = cv::mean(others[0])[0] - cv::mean(others[1])[0];
    const double range = std::max(cv::norm(others[0], cv::NORM_INF), cv::norm(others[1], cv::NORM_INF));
    // The lift that a star would cause must be ruled out, which noise prevents for a faint cluster.
    const bool plain = excess > liftRatio * (std::max(0.0, lift) + sigma(ground)) && excess > rangeShare * range;
    return {plain ? members : std::vector<cv::Point>(), ground};
}

} // namespace patchlab
