#pragma once

#include <opencv2/core.hpp>

#include <array>
#include <numbers>

namespace patchlab {

/// Of red, green and blue, by BT.601.
inline constexpr std::array lumaWeights{0.299, 0.587, 0.114};

/// Turns red, green and blue into the brightness along `grey`, red against blue, and green against both. For equal
/// parts of grey the axes are (1,1,1), (1,0,−1) and (1,−2,1).
[[nodiscard]] inline cv::Matx33d opponentRotation(cv::Vec3d grey = {1, 1, 1}) {
    grey = cv::normalize(grey);
    const cv::Vec3d redBlue = cv::normalize(cv::Vec3d(grey[2], 0, -grey[0]));
    const cv::Vec3d green = redBlue.cross(grey);
    return {grey[0], grey[1], grey[2], redBlue[0], redBlue[1], redBlue[2], green[0], green[1], green[2]};
}

/// Turns the four sites of a mosaic's cell into their sum, and the differences along its diagonals and between them.
[[nodiscard]] inline cv::Matx44f siteRotation() {
    constexpr float root = std::numbers::sqrt2_v<float>;
    return cv::Matx44f(1, 1, 1, 1, root, 0, 0, -root, 0, root, -root, 0, 1, -1, -1, 1) * 0.5F;
}

} // namespace patchlab
