#pragma once

#include "core/noise/evidence/perceptron.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// Finds how the noise depends on brightness. The blocks of all channels are sorted into bins by their means, and a
/// regression reads the deviation in each bin from the statistics of all.
class CurveMeter {
public:
    static constexpr int binCount = 10;

    /// After the logarithm of each bin's deviation, the regression gives these log-odds.
    enum Verdict { Constant = binCount, CutOff, OutputCount };

    /// The survey is not empty.
    explicit CurveMeter(const Survey& survey);

    [[nodiscard]] const Features& features() const { return features_; }
    /// The size of a unit of the features' deviations, in the image's own.
    [[nodiscard]] double unit() const { return unit_; }
    /// The indices of a bin's blocks, counted through the channels one after the other.
    [[nodiscard]] std::span<const int> bin(int index) const { return bins_[index]; }

    /// One for each channel, with white spectra. The curves differ only by a factor.
    [[nodiscard]] std::vector<ChannelNoise> read(const Regression& regression) const;

private:
    [[nodiscard]] std::vector<NoisePoint> curveOf(std::span<const float> outputs) const;
    [[nodiscard]] std::vector<double> gainsOver(const ChannelNoise& shared) const;

    std::vector<Levels> levels_;
    double origin_;
    double unit_;
    std::vector<Block> blocks_;
    std::array<std::vector<int>, binCount> bins_;
    std::array<double, binCount> binLevels_{};
    std::vector<std::array<bool, 2>> piledUp_; ///< For each channel, at its lowest and at its highest value.
    cv::Vec3d tone_{1, 1, 1};
    Features features_{1};
};

} // namespace patchlab
