#pragma once

#include <opencv2/core.hpp>

#include <functional>

namespace patchlab {

/// The planes that signals are windows of. A recording is a row of one.
struct Canvas {
    std::vector<cv::Size> planes;
    cv::Size window;
    int depth = 1; ///< The values of a pixel, which lie side by side.
    bool meanFree = false;
    /// A copy of some pixels.
    std::function<cv::Mat1f(int plane, const cv::Rect& pixels)> cut;
};

} // namespace patchlab
