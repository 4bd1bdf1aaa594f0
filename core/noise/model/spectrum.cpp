#include "core/noise/model/spectrum.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patchlab {
namespace {

/// The logarithm is linear between the given frequencies, and constant beyond them.
double amplitudeAt(const NoiseSpectrum& spectrum, double frequency) {
    const auto upper = std::lower_bound(noiseFrequencies.begin() + 1, noiseFrequencies.end() - 1, frequency);
    const auto index = static_cast<std::size_t>(upper - noiseFrequencies.begin());
    const double share = std::clamp((frequency - upper[-1]) / (upper[0] - upper[-1]), 0.0, 1.0);
    return spectrum[index - 1] * std::pow(spectrum[index] / spectrum[index - 1], share);
}

/// The same on the grid, whose coefficient k stands for (k + ½)/16 cycles per pixel.
double amplitudeAt(std::span<const double> grid, double across, double down) {
    constexpr int side = Spectrum::gridSide;
    const auto between = [](double frequency, const auto& valueAt) {
        const double place = std::clamp(2 * side * std::abs(frequency) - 0.5, 0.0, side - 1.0);
        const int lower = std::min(static_cast<int>(place), side - 2);
        return std::lerp(valueAt(lower), valueAt(lower + 1), place - lower);
    };
    return std::exp(between(down, [&](int row) {
        return between(across, [&](int column) { return std::log(grid[row * side + column]); });
    }));
}

} // namespace

Grid halved(const Grid& plane) {
    Grid half(divideRoundingUp(plane.rows(), 2), divideRoundingUp(plane.columns(), 2));
    forEachSlab(half.rows(), {}, [&](cv::Range slab) {
        for (int y = slab.start; y < slab.end; ++y) {
            const float* upper = plane.row(2 * y);
            const float* lower = plane.row(std::min(2 * y + 1, plane.rows() - 1));
            float* means = half.row(y);
            const int last = plane.columns() - 1;
            for (int x = 0; x < plane.columns() / 2; ++x) {
                means[x] = ((upper[2 * x] + upper[2 * x + 1]) + (lower[2 * x] + lower[2 * x + 1])) / 4;
            }
            if (last % 2 == 0) {
                means[last / 2] = (upper[last] + lower[last]) / 2;
            }
        }
    });
    return half;
}

double powerAt(const Spectrum& spectrum, int scale, double across, double down) {
    if (scale == 0) {
        return std::pow(spectrum.grid.empty() ? amplitudeAt(spectrum.rings, std::hypot(across, down))
                                              : amplitudeAt(spectrum.grid, across, down),
                        2);
    }
    // Halving folds four frequencies into one, each through the mean's response cos(πu)·cos(πv).
    double power = 0;
    for (const double u : {across / 2, (1 - across) / 2}) {
        for (const double v : {down / 2, (1 - down) / 2}) {
            power += powerAt(spectrum, scale - 1, u, v) *
                     std::pow(std::cos(std::numbers::pi * u) * std::cos(std::numbers::pi * v), 2);
        }
    }
    return power / 4;
}

double weightedPower(const Spectrum& spectrum, const std::function<double(double, double)>& weight, int steps) {
    double sum = 0;
    for (int row = 0; row < steps; ++row) {
        for (int column = 0; column < steps; ++column) {
            const double across = (column + 0.5) / (2 * steps);
            const double down = (row + 0.5) / (2 * steps);
            if (const double factor = weight(across, down); factor != 0) {
                sum += factor * powerAt(spectrum, 0, across, down);
            }
        }
    }
    return sum / (steps * steps);
}

double varianceBelow(const Spectrum& spectrum, double frequency) {
    constexpr int steps = 16;
    const double end = std::ceil(2 * steps * frequency) / (2 * steps);
    return weightedPower(
        spectrum, [=](double across, double down) { return std::max(across, down) < end ? 1 : 0; }, steps);
}

double pixelVariance(const Spectrum& spectrum) {
    return varianceBelow(spectrum, 0.5);
}

NoiseSpectrum ringsOf(const Spectrum& spectrum) {
    constexpr int steps = 16;
    NoiseSpectrum rings{};
    std::ranges::transform(noiseFrequencies, rings.begin(), [&](double radius) {
        double sum = 0;
        for (int step = 0; step < steps; ++step) {
            const double angle = (step + 0.5) / steps * std::numbers::pi / 2;
            sum += powerAt(spectrum, 0, radius * std::cos(angle), radius * std::sin(angle));
        }
        return std::sqrt(sum / steps);
    });
    return rings;
}

void normalise(std::span<ChannelNoise> channels) {
    double variance = 0;
    for (const ChannelNoise& channel : channels) {
        variance += pixelVariance(channel.spectrum) / static_cast<double>(channels.size());
    }
    // Digits beyond what was measured would make one picture's model differ between sample types.
    constexpr double steps = 1e3;
    for (ChannelNoise& channel : channels) {
        for (double& amplitude : channel.spectrum) {
            amplitude = std::max(1.0, std::round(amplitude / std::sqrt(variance) * steps)) / steps;
        }
        for (NoisePoint& point : channel.curve) {
            point.sigma *= std::sqrt(variance);
        }
    }
}

bool isCorrelated(const Spectrum& spectrum) {
    constexpr double measuringError = 1.4;
    const auto [weakest, strongest] = std::ranges::minmax(spectrum.rings);
    return !spectrum.grid.empty() || strongest > measuringError * weakest;
}

} // namespace patchlab
