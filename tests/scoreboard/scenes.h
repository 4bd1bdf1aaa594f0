#pragma once

#include "core/image/stack_axes.h"
#include "tests/calibration/dice.h"

#include <span>
#include <string_view>

namespace patchlab::scoreboard {

using calibration::Dice;

/// What a picture suffers after its noise.
enum class Framing { None, Border, Gaps };

/// One row of the scoreboard.
struct Scene {
    std::string_view name;
    /// Floats from 0 to 255, grey or RGB. The pages of a stack lie one below the other.
    cv::Mat (*draw)(Dice&);
    int pages = 1;
    AxisKind axis = AxisKind::Other;
    Framing framing = Framing::None;
    bool spots = false; ///< It is nothing but spots on a flat ground, so their flux can be told.
};

[[nodiscard]] std::span<const Scene> allScenes();

} // namespace patchlab::scoreboard
