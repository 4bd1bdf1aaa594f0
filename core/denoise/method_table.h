#pragma once

#include "core/denoise/denoise.h"

#include <span>
#include <string_view>

namespace patchlab {

/// One run of the group filter.
struct Pass {
    int patchSize = 8;
    int shiftX = 0; ///< Of the reference grid, so that the passes do not all draw on the same groups.
    int shiftY = 0;
    float gain = 1;      ///< On σ. The pilot has taken up some noise, and more so in small patches.
    float noiseLeft = 0; ///< The share of the noise that the pass leaves for the next.
};

/// Every method codes the patches sparsely, and then runs its passes of the group filter with that as the pilot.
struct MethodSettings {
    Method method = Method::Balanced;
    std::string_view name; ///< On the command line and in files.
    int whiteScales = 2;   ///< The sizes at which white noise is removed. Correlated noise takes all.
    double codingTime = 1; ///< The share of the time that the sparse coding takes, for the progress.
    std::span<const Pass> passes;
    int groupSize = 64;
    int window = 32;     ///< The side of the square that is searched.
    bool gentle = false; ///< Spares strong components more, which pays when there are passes to come.
};

/// From the fastest to the slowest.
[[nodiscard]] std::span<const MethodSettings> methodTable();

/// @throws InvalidOption for a value that is no method.
[[nodiscard]] const MethodSettings& settingsOf(Method method);

} // namespace patchlab
