#include "core/noise/transform/rician.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patchlab {
namespace {

/// The mean and the deviation for σ = 1, at x = 0, ¼, ½ and so on.
const std::vector<NoisePoint>& ricianMoments() {
    static const std::vector<NoisePoint> moments = [] {
        constexpr int count = 25;
        std::vector<NoisePoint> points;
        for (int step = 0; step < count; ++step) {
            const double t = step * step / 64.0; // x²/4
            const double mean = std::sqrt(std::numbers::pi / 2) * std::exp(-t) *
                                ((1 + 2 * t) * std::cyl_bessel_i(0.0, t) + 2 * t * std::cyl_bessel_i(1.0, t));
            points.push_back({mean, std::sqrt(4 * t + 2 - mean * mean)});
        }
        return points;
    }();
    return moments;
}

} // namespace

double ricianSigma(const Image& image, int channel, const ChannelNoise& measured) {
    constexpr int side = 16;
    constexpr double airRatio = 2.05; // Of the mean to the deviation: 1.91, and the scatter of a block.
    constexpr std::size_t fewestBlocks = 8;
    std::vector<double> variances;
    for (const Region& region : sampleRegions(image)) {
        for (int y = region.y; y + side <= region.y + region.height; y += side) {
            for (int x = region.x; x + side <= region.x + region.width; x += side) {
                cv::Scalar mean;
                cv::Scalar deviation;
                cv::meanStdDev(asMat(image, channel)({x, y, side, side}), mean, deviation);
                const double level = mean[0] + image.info().offset;
                if (level < airRatio * deviation[0] && !mayHaveGaps(image, channel, {x, y, side, side})) {
                    variances.push_back((level * level + deviation[0] * deviation[0]) / 2);
                }
            }
        }
    }
    const double brightest = measured.curve.back().sigma;
    if (variances.size() < fewestBlocks) {
        return brightest;
    }
    std::ranges::sort(variances);
    // Blocks on an edge pass for air too, and no σ is further above a deviation than air's.
    const double air = std::sqrt(variances[variances.size() / 2]);
    constexpr double meterError = 1.2;
    return air * ricianMoments().front().sigma < meterError * brightest ? air : brightest;
}

std::vector<NoisePoint> ricianCurve(double sigma, double offset) {
    std::vector<NoisePoint> curve;
    for (const int step : {0, 6, 10, 16}) {
        curve.push_back({sigma * ricianMoments()[step].level - offset, sigma * ricianMoments()[step].sigma});
    }
    curve.push_back({curve.back().level + sigma, curve.back().sigma}); // It rises no further.
    return sigma > 0 ? curve : std::vector<NoisePoint>(1);
}

double magnitudeBehind(double mean, double sigma) {
    const std::vector<NoisePoint>& moments = ricianMoments();
    const auto above =
        std::ranges::lower_bound(moments.begin() + 1, moments.end() - 1, mean / sigma, {}, &NoisePoint::level);
    const double share = std::clamp((mean / sigma - above[-1].level) / (above->level - above[-1].level), 0.0, 1.0);
    const double deviation = std::lerp(above[-1].sigma, above->sigma, share);
    // The mean of the square is x² + 2σ².
    return mean > 0 ? std::sqrt(std::max(0.0, mean * mean - sigma * sigma * (2 - deviation * deviation))) : mean;
}

} // namespace patchlab
