#include "core/noise/transform/rician.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patchlab {

Magnitude magnitudeNoiseOf(const Image& image, int channel, double sigma, bool told) {
    constexpr int side = 16;
    constexpr std::size_t fewestBlocks = 8;
    std::vector<NoisePoint> blocks;
    for (const Region& tile : sampleTiles(image, side)) {
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(asMat(image, channel)(asRect(tile)), mean, deviation);
        if (deviation[0] > 0 && !mayHaveGaps(image, channel, tile)) {
            blocks.push_back({mean[0] + image.info().offset, deviation[0]});
        }
    }
    if (blocks.size() < fewestBlocks) {
        return {sigma};
    }
    std::ranges::sort(blocks, {}, &NoisePoint::level);
    const NoisePoint darkest = blocks[fewestBlocks / 2];
    std::erase_if(blocks, [&](const NoisePoint& block) { return block.level > darkest.level + darkest.sigma / 3; });
    const double level = blocks[blocks.size() / 2].level;
    std::ranges::sort(blocks, {}, &NoisePoint::sigma);
    const double deviation = blocks[blocks.size() / 2].sigma;
    // In air, the squared ratio of the two is 4·coils − 0.34, and the deviation 0.65σ to 0.71σ. Tissue has 0.9σ or
    // more.
    const double coils = (std::pow(level / deviation, 2) + 0.34) / 4;
    constexpr double stillOne = 1.15;
    constexpr double meterError = 1.2;
    constexpr double belowTissue = 0.83;
    if (blocks.size() < fewestBlocks || deviation > (coils < stillOne ? meterError : belowTissue) * sigma) {
        return {sigma};
    }
    const double floor = (level * level + deviation * deviation) / 2; // coils·σ²
    if (coils < stillOne) {
        return {told ? sigma : std::sqrt(floor)};
    }
    constexpr double mostCoils = 128;
    const double count = std::clamp(told ? floor / (sigma * sigma) : coils, 1.0, mostCoils);
    return {told ? sigma : std::sqrt(floor / count), count};
}

/// A mixture of central χ distributions with Poisson's weights.
MagnitudeMoments::MagnitudeMoments(double coils) : coils_(coils) {
    constexpr int count = 25;
    for (int step = 0; step < count; ++step) {
        const double rate = coils * step * step / 32; // x²/2
        double mean = 0;
        double logWeight = -rate;
        double central = std::numbers::sqrt2 * std::tgamma(coils + 0.5) / std::tgamma(coils);
        for (int term = 0; term < 2 * rate + 20; ++term) {
            mean += std::exp(logWeight) * central;
            logWeight += std::log(rate / (term + 1));
            central *= 1 + 0.5 / (coils + term);
        }
        moments_.push_back({mean, std::sqrt(2 * (rate + coils) - mean * mean)});
    }
}

std::vector<NoisePoint> MagnitudeMoments::curve(double sigma, double offset) const {
    std::vector<NoisePoint> points;
    for (const int step : {0, 6, 10, 16}) {
        points.push_back({sigma * moments_[step].level - offset, sigma * moments_[step].sigma});
    }
    points.push_back({points.back().level + sigma, points.back().sigma}); // It rises no further.
    return sigma > 0 ? points : std::vector<NoisePoint>(1);
}

double MagnitudeMoments::magnitudeBehind(double mean, double sigma) const {
    const auto above =
        std::ranges::lower_bound(moments_.begin() + 1, moments_.end() - 1, mean / sigma, {}, &NoisePoint::level);
    const double share = std::clamp((mean / sigma - above[-1].level) / (above->level - above[-1].level), 0.0, 1.0);
    const double deviation = std::lerp(above[-1].sigma, above->sigma, share);
    // The mean of the square is x² + 2·coils·σ².
    return mean > 0 ? std::sqrt(std::max(0.0, mean * mean - sigma * sigma * (2 * coils_ - deviation * deviation)))
                    : mean;
}

} // namespace patchlab
