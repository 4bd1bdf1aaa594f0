#pragma once

#include "core/denoise/denoise.h"
#include "tests/calibration/dice.h"

#include <span>
#include <string_view>

namespace patchlab::scoreboard {

using calibration::Dice;

struct Damaged {
    cv::Mat noisy;
    cv::Mat reference; ///< Took the same way, without the noise.
    /// How to tell the true noise. Without it, a profile is made of the difference between the two.
    std::optional<DenoiseOptions> told;
    int jpegQuality = 0; ///< Unless it is zero, each page is still to be saved as a JPEG.
    PsfChoice psf;       ///< The one thing that is asked for, since nothing is sharpened otherwise.
};

/// One column of the scoreboard.
struct Damage {
    std::string_view name;
    /// The scene's pages, one below the other, are `pageHeight` high.
    Damaged (*spoil)(const cv::Mat& scene, int pageHeight, Dice&);
    bool ofCamera = false; ///< A spectrum never comes from one.
    int trials = 4;        ///< For each scene.
};

/// The first is none.
[[nodiscard]] std::span<const Damage> allDamage();

} // namespace patchlab::scoreboard
