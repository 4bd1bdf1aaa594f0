#pragma once

#include "core/denoise/denoise.h"

#include <functional>

namespace patchlab {

/// Frames of one scene in time and depth. They are read when needed, so a series of any length takes the same memory.
struct Series {
    int times = 1;
    int depths = 1;
    /// Page t·depths + z. It is called from one thread at a time.
    std::function<Image(int page)> read;
    double sliceStep = 1; ///< From one depth to the next, in pixels.
};

/// Denoises the pages in order, each with its neighbours, and hands them to `write`. They share one noise model and
/// one dictionary, so that the result does not flicker.
void denoiseSeries(const Series& series, const DenoiseOptions& options,
                   const std::function<void(int page, DenoiseResult result)>& write, const Progress& progress = {});

/// The noise model that `denoiseSeries` uses for the first page, and for all whose noise is the same.
[[nodiscard]] NoiseModel estimateSeriesNoise(const Series& series, const NoiseOptions& options = {},
                                             const Progress& progress = {});

} // namespace patchlab
