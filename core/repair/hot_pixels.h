#pragma once

#include "core/image/mask.h"
#include "core/noise/noise_model.h"

namespace patchlab {

/// A stuck, dead or salt-and-pepper sample, and the value that its neighbours suggest.
struct HotSample {
    int x = 0;
    int y = 0;
    int channel = 0;
    float mended = 0;
};

/// Finds samples that stand out from their neighbours by more than the noise can explain, while those are not lifted
/// with them: a star or any other real spot has passed through the optics, and lights the pixels beside it too.
[[nodiscard]] std::vector<HotSample> findHotSamples(const Image& image, const NoiseModel& model,
                                                    const Progress& progress = {});

/// Also finds the fainter ones that are wrong in all of the frames, and mends all in each frame. The first frame's are
/// returned.
Mask mendHotPixels(std::span<Image* const> frames, const NoiseModel& model, const Progress& progress);

/// The pixels that have any such sample.
[[nodiscard]] Mask hotMask(const Image& image, std::span<const HotSample> samples);

} // namespace patchlab
