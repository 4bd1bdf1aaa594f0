#pragma once

#include "core/noise/evidence/regression.h"
#include "core/noise/evidence/survey.h"

namespace patchlab {

/// A frame full of stars, or of any pattern that the optics resolve, has the spectrum of correlated noise. But it is
/// one-sided, or a floor of finer noise lies on it that grows with its brightness. This meter measures that floor in
/// one channel, and judges whether the other meters have mistaken the scene.
class FloorMeter {
public:
    static constexpr int binCount = 4;
    static constexpr std::size_t fewestPatches = 100;

    /// After the logarithm of each bin's deviation, the regression gives these log-odds.
    enum Verdict { Mistaken = binCount, OutputCount };

    /// `patches` are of the channel as the survey cuts it, and `reading` is what the other meters found.
    FloorMeter(const Survey& survey, int channel, std::span<const PatchAt> patches, const ChannelNoise& reading);

    [[nodiscard]] const Features& features() const { return features_; }
    /// The indices of a bin's patches.
    [[nodiscard]] std::span<const int> bin(int index) const { return bins_[index]; }
    /// In the image's units.
    [[nodiscard]] double level(int bin) const { return levels_[bin]; }

private:
    std::array<std::vector<int>, binCount> bins_;
    std::array<double, binCount> levels_{};
    Features features_{1};
};

/// Replaces the channels' noise by their white floors, if the meters have mistaken the scene.
void yieldToFineScene(const Survey& survey, std::span<ChannelNoise> channels);

} // namespace patchlab
