#pragma once

#include "core/denoise/denoise.h"
#include "core/image/stack_axes.h"

#include <filesystem>

namespace patchlab::scoreboard {

/// A noisy picture or stack with its truth.
struct Specimen {
    std::vector<Image> noisy;
    std::vector<Image> reference; ///< NaN where the result is not judged.
    AxisKind axis = AxisKind::Other;
    DenoiseOptions told; ///< With the true noise, and any blur that is asked to be undone.
    bool spots = false;  ///< It is nothing but spots on a flat ground.
};

struct Trial {
    std::string row;
    std::string column;
    int number = 0;
    std::function<Specimen()> make;
};

/// The column of the real sets, each of which is a row.
inline constexpr std::string_view realColumn = "real";

/// Every scene under every kind of damage, a few times. Each has its own seed, so a new row changes no other.
[[nodiscard]] std::vector<Trial> simulatedTrials();

/// The middle of each noisy picture that has a reference, in the folder of test images.
[[nodiscard]] std::vector<Trial> realTrials(const std::filesystem::path& data);

} // namespace patchlab::scoreboard
