#pragma once

#include "tests/calibration/dice.h"

#include <span>

namespace patchlab::calibration {

/// A clean RGB scene of floats from 0 to 255: a crop of one of the pictures, edited as photographers do, and often
/// with texture all over it.
[[nodiscard]] cv::Mat drawScene(std::span<const cv::Mat> pictures, cv::Size size, Dice& dice);

/// A crop with texture all over it.
[[nodiscard]] cv::Mat drawTexturedScene(std::span<const cv::Mat> pictures, cv::Size size, Dice& dice);

/// A pattern that fills the frame and is only a few pixels fine. Its peaks may pass 255.
[[nodiscard]] cv::Mat drawFineScene(std::span<const cv::Mat> pictures, cv::Size size, Dice& dice);

/// A grey field of stars, molecules or pebbles, on a level ground.
[[nodiscard]] cv::Mat drawCrowd(cv::Size size, Dice& dice);

/// What instruments see and photographs seldom show: an empty field, lines from edge to edge, or a comb. It is square.
[[nodiscard]] cv::Mat drawInstrumentScene(std::span<const cv::Mat> pictures, cv::Size size, Dice& dice);

/// The intensity of scattered coherent light, with a mean of 1.
[[nodiscard]] cv::Mat speckleField(cv::Size size, double grain, Dice& dice);

/// Three scenes that have nothing to do with each other, one in each channel.
[[nodiscard]] cv::Mat drawStains(std::span<const cv::Mat> pictures, cv::Size size, Dice& dice);

} // namespace patchlab::calibration
