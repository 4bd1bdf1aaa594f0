#include "core/denoise/tails.h"

#include "core/denoise/windows.h"
#include "core/kernels/grid_eigen.h"

#include <opencv2/imgproc.hpp>

#include <utility>

namespace patchlab {
namespace {

constexpr double groundWidth = 1.5; ///< Wider than a pulse, even one that an amplifier has drawn out.

Grid groundOf(const Grid& plane) {
    return convolved(plane, gaussianFilter(groundWidth, 4));
}

/// What stands above the ground.
Grid pulsesOf(const Grid& plane) {
    Grid pulses = groundOf(plane);
    asMatrix(pulses) = asMatrix(plane) - asMatrix(pulses);
    return pulses;
}

cv::Mat1f roughnessOf(const Grid& pulses) {
    cv::Mat1f roughness;
    cv::sqrBoxFilter(asMat(pulses), roughness, CV_32F, {11, 11});
    cv::sqrt(cv::Mat1f(cv::max(roughness, 1e-12)), roughness);
    return roughness;
}

/// The deviation of the pulses of noise alone.
double roughnessOfNoise(const Spectrum& spectrum) {
    return std::sqrt(weightedPower(spectrum, [](double across, double down) {
        return std::pow(1 - std::exp(-2 * std::pow(CV_PI * groundWidth, 2) * (across * across + down * down)), 2);
    }));
}

/// A pulse and the mean of the four beside it, over the roughness around them.
struct Pulse {
    float height = 0;
    float shoulders = 0;
};

/// The shoulders' usual share of the height.
double breadthOf(std::span<const Pulse> pulses) {
    cv::Vec2d sums;
    for (const auto [height, shoulders] : pulses) {
        sums += height * cv::Vec2d(shoulders, height);
    }
    return sums[0] / sums[1];
}

/// Adds the cuts, each times its factor, less a blur of them.
void addSpread(std::span<const CutPulse> pulses, const auto& factorOf, Grid& plane) {
    constexpr double width = 2.5; // Narrower would make a spot of a pulse.
    Grid cuts(plane.rows(), plane.columns());
    for (const CutPulse& pulse : pulses) {
        const float part = factorOf(pulse) * pulse.cut;
        cuts.row(pulse.at.y)[pulse.at.x] = part;
        plane.row(pulse.at.y)[pulse.at.x] += part;
    }
    asMatrix(plane) -= asMatrix(convolved(cuts, gaussianFilter(width, 7)));
}

float heightAt(const Grid& plane, const Grid& ground, cv::Point at) {
    return plane.row(at.y)[at.x] - ground.row(at.y)[at.x];
}

} // namespace

Tails tailsOf(std::span<const StableRegion> windows, int plane, const Spectrum& spectrum) {
    // Rougher places hold texture, and calmer ones are clipped.
    const double expected = roughnessOfNoise(spectrum);
    const cv::Vec2d noiseAlone = cv::Vec2d(0.6, 1.5) * expected;
    std::vector<Pulse> sample;
    for (const StableRegion& window : windows) {
        const Grid pulses = pulsesOf(window.planes[plane]);
        const cv::Mat1f roughness = roughnessOf(pulses);
        const cv::Mat1b usable = ~unusableIn(window) & (roughness > noiseAlone[0]) & (roughness < noiseAlone[1]);
        const cv::Mat1f at = asMat(pulses);
        for (int y = 1; y + 1 < usable.rows; ++y) {
            for (int x = 1 + y % 2; x + 1 < usable.cols; x += 2) {
                if (usable(y, x) != 0) {
                    const float shoulders = (at(y, x - 1) + at(y, x + 1) + at(y - 1, x) + at(y + 1, x)) / 4;
                    sample.push_back({at(y, x) / roughness(y, x), shoulders / roughness(y, x)});
                }
            }
        }
    }
    constexpr std::size_t fewest = 2000;
    if (sample.size() < fewest) {
        return {};
    }
    const std::size_t outer = sample.size() / 200;
    std::array<float, 5> at{};
    auto from = sample.begin();
    for (std::size_t i = 0; const std::size_t rank : {outer, sample.size() / 4, sample.size() / 2,
                                                      sample.size() * 3 / 4, sample.size() - outer - 1}) {
        const auto nth = sample.begin() + static_cast<std::ptrdiff_t>(rank);
        std::ranges::nth_element(std::exchange(from, nth), nth, sample.end(), {}, &Pulse::height);
        at.at(i++) = nth->height;
    }
    constexpr float gaussian = 1.91F; // That far out, over the distance between the quartiles.
    constexpr float heavy = 1.15F;    // Times that. Laplace's noise has 1.6.
    const float bar = heavy * gaussian * (at[3] - at[1]);
    // Pulses have the shape of the other noise. Stars have come through optics, and are broader.
    const double broadest = breadthOf(std::span(sample).subspan(outer, sample.size() - 2 * outer)) + 0.07;
    return {at[2] - at[0] > bar && breadthOf(std::span(sample).first(outer)) < broadest,
            at[4] - at[2] > bar && breadthOf(std::span(sample).last(outer)) < broadest};
}

std::vector<CutPulse> cutTails(Grid& plane, Tails tails, const PlaneNoise& noise, const Grid& field) {
    constexpr float keptHeight = 2; // Times the roughness around it.
    constexpr double furthest = 11; // Deviations. Laplace's noise gets there once in ten million pixels.
    const auto thing = static_cast<float>(furthest * noise.strength * std::sqrt(pixelVariance(noise.spectrum)));
    const float height = keptHeight / std::min(1.0F, noise.strength);
    const Grid heights = pulsesOf(plane);
    const cv::Mat1f roughness = roughnessOf(heights);
    std::vector<CutPulse> pulses;
    for (int y = 0; y < plane.rows(); ++y) {
        const float* row = heights.row(y);
        const float* around = roughness[y];
        for (int x = 0; x < plane.columns(); ++x) {
            if (const float size = std::abs(row[x]); size > height * around[x] &&
                                                     (row[x] > 0 ? tails.bright : tails.dark) &&
                                                     size < thing * (field.rows() > 0 ? field.row(y)[x] : 1)) {
                pulses.push_back({{x, y}, std::copysign(size - height * around[x], row[x])});
            }
        }
    }
    addSpread(pulses, [](const CutPulse&) { return -1.0F; }, plane);
    const Grid ground = groundOf(plane);
    for (CutPulse& pulse : pulses) {
        pulse.left = heightAt(plane, ground, pulse.at);
    }
    return pulses;
}

void returnBelieved(std::span<const CutPulse> pulses, Grid& clean) {
    constexpr float from = 0.3F; // The filter keeps up to this share of mere noise.
    const Grid ground = groundOf(clean);
    addSpread(
        pulses,
        [&](const CutPulse& pulse) {
            const float share = heightAt(clean, ground, pulse.at) / pulse.left;
            return share > from ? std::min(1.0F, (share - from) / (1 - from)) : 0;
        },
        clean);
}

} // namespace patchlab
