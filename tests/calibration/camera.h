#pragma once

#include "tests/calibration/dice.h"

namespace patchlab::calibration {

/// The one colour at each pixel that a Bayer sensor sees.
[[nodiscard]] cv::Mat1f mosaicOf(const cv::Mat3f& colours);

/// An RGB scene as a random camera would deliver it, with the sensor's noise and without: mosaic, photon and read
/// noise, demosaicing, colour correction, gamma, the camera's own noise reduction and sharpening.
[[nodiscard]] std::pair<cv::Mat, cv::Mat> photograph(const cv::Mat& scene, Dice& dice);

} // namespace patchlab::calibration
