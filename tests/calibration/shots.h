#pragma once

#include "tests/calibration/spoilers.h"

namespace patchlab::calibration {

/// Draws a scene and spoils it in one of the ways that cameras, microscopes, scanners and editors do.
[[nodiscard]] Shot takeShot(std::span<const cv::Mat> pictures, int channels, Dice& dice);

} // namespace patchlab::calibration
