#pragma once

#include <opencv2/core.hpp>

namespace patchlab {

/// Line i of a plane holds offsets[i] + gains[i]·(value − centre) more than it should.
struct LineErrors {
    std::vector<double> offsets; ///< Empty if there are no stripes.
    std::vector<double> gains;
    double centre = 0;
};

/// One channel, with its rows or its columns as the lines. Only values strictly between the limits count and change:
/// NaN has no data, and what is clipped has no stripes.
struct Lines {
    cv::Mat1f plane;
    bool columns = false;
    double lowest = 0;
    double highest = 0;
};

/// Whether the lines plainly have errors of their own: the same from end to end, in most lines and at most
/// frequencies. A scene's lines are sparse, as a bar code's and a spectrum's are, or periodic. It takes a bounded time.
[[nodiscard]] bool areStriped(const Lines& lines);

/// Finds the step from each line to the next where the scene is flat, and integrates the steps under the prior that
/// the errors are independent, so that slow changes stay in the picture. Then takes the errors out of the plane.
LineErrors removeStripes(const Lines& lines);

} // namespace patchlab
