#pragma once

#include "tests/calibration/dice.h"

namespace patchlab::calibration {

/// An RGB scene as a random camera would deliver it, with the sensor's noise and without: mosaic, photon and read
/// noise, demosaicing, colour correction, gamma, the camera's own noise reduction and sharpening.
[[nodiscard]] std::pair<cv::Mat, cv::Mat> photograph(const cv::Mat& scene, Dice& dice);

} // namespace patchlab::calibration
