#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace patchlab {

/// The mean of a few perceptrons with two hidden layers of rectified units. Where the simulations leave the answer
/// open, each errs in its own way. They see only statistics, and give only numbers.
struct Regression {
    std::array<int, 4> sizes{}; ///< Of the input, the hidden layers and the output.
    /// For each unit of each layer of each perceptron in turn, its weights and then its bias.
    std::span<const float> weights;

    [[nodiscard]] std::vector<float> operator()(std::span<const float> features) const;
};

/// The regressions for one kind of image, grey or colour.
struct Calibration {
    Regression curve;
    Regression spectrum;
};

/// Those that are built in, for a group of one or of three channels.
[[nodiscard]] const Calibration& calibrationFor(int channels);

/// Collects a regression's input.
class Features {
public:
    /// Variances are given relative to this one, so that the image's scale drops out.
    explicit Features(double unitVariance) : unitVariance_(unitVariance) {}

    void add(double value) { values_.push_back(static_cast<float>(value)); }
    /// The logarithm of a deviation, within the range that the simulations cover.
    void addVariance(double variance) { add(std::clamp(std::log(variance / unitVariance_) / 2, -logRange, logRange)); }
    /// From none to many thousands: how far the statistics can be trusted.
    void addCount(std::size_t count) { add(std::log(static_cast<double>(std::min(count, largestCount) + 1))); }

    /// The deviation that an output of the regression stands for.
    [[nodiscard]] double sigmaOf(double output) const {
        return std::sqrt(unitVariance_) * std::exp(std::clamp(output, -2 * logRange, logRange));
    }
    [[nodiscard]] std::span<const float> values() const { return values_; }

private:
    static constexpr double logRange = 6;
    static constexpr std::size_t largestCount = 6000;

    double unitVariance_;
    std::vector<float> values_;
};

} // namespace patchlab
