#pragma once

#include "core/noise/subject.h"

namespace patchlab {

/// What the noise is fitted to. All but `image` are in the terms of the subject's channels.
struct NoiseSample {
    const Image* image = nullptr;
    const NoiseSubject* subject = nullptr;
    std::optional<Region> plainArea;
    const Image* next = nullptr; ///< The following frame, in a series.
    std::vector<double> bridged; ///< If given, each channel's share of pixels that were gaps, and have no noise.

    /// More channels than any picture has colours are one detector's bands.
    [[nodiscard]] bool ofBands() const { return subject->levels().size() > 4; }
};

/// Weighs the evidence, and fills in `model`, which is blank.
[[nodiscard]] NoiseModel fitNoise(const NoiseSample& sample, NoiseModel model, Channels channels,
                                  const Progress& progress);

} // namespace patchlab
