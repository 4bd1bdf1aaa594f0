#pragma once

#include "core/kernels/coding.h"
#include "core/support/progress.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// Planes of one scene, with the brightness first and a contrast of about 1. The holes hold a first guess.
struct HoledPlanes {
    std::vector<Grid> planes;
    cv::Mat1b holes;
};

/// Codes every patch that touches a hole by masked OMP, and puts the mean of the fits into the holes.
void fillSparsely(HoledPlanes& holed, const PackedDictionary& dictionary, int patchSize, const Progress& progress);

/// Runs the group filter again and again, for a falling deviation, and changes only the holes. `doubt` is about the
/// error of what they hold.
void refineByGroups(HoledPlanes& holed, double doubt, const Progress& progress);

} // namespace patchlab
