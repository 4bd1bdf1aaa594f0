#pragma once

#include "core/denoise/denoise.h"
#include "core/image/display.h"

namespace patchlab {

/// A guess at what other strengths would give, from a result that is there: some of what was removed goes back, or
/// the result is smoothed further. It is only for looking at, while the true result is computed.
struct Sketch {
    /// The shares of the coarse and the fine noise that go back, and of the way to a blurred result.
    using Weights = std::array<double, 3>;
    struct Tone {
        Weights brightness{};
        Weights colour{};

        bool operator==(const Tone&) const = default;
    };

    Tone light;
    Tone dark;

    bool operator==(const Sketch&) const = default;
};

/// None unless the options differ, and do so only in their strengths and grain, and undo no blur.
[[nodiscard]] std::optional<Sketch> sketchBetween(const DenoiseOptions& before, const DenoiseOptions& after);

/// A region of one level of the pyramids.
[[nodiscard]] Image sketched(const Sketch& sketch, const Pyramid& noisy, const Pyramid& denoised, int level,
                             const Region& region);

} // namespace patchlab
