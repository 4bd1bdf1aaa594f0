#pragma once

#include "core/noise/model/photons.h"
#include "core/noise/transform/stabiliser.h"

// Below about a photon in a pixel no curve makes the noise even, and the filter flattens what only many pixels together
// show. So those are pooled (after Azzari and Foi 2016).

namespace patchlab {

/// The Gaussian that best predicts each pixel from the others, once so many frames are pooled.
[[nodiscard]] float poolingWidth(std::span<const StableRegion> windows, double frames);

/// In frames. A scene changes by more than can be detected in noise, so the weights fall with the distance.
[[nodiscard]] double nearnessOfFrame(int index);

/// Where counts are few, the coarse part of `clean` becomes that of the pooled planes, by `share`. The first is its
/// own, and the others have their weights. Gaps are NaN.
void takePooled(std::span<const cv::Mat1f> planes, std::span<const double> weights, const ChannelNoise& noise,
                float width, double share, cv::Mat1f clean);

[[nodiscard]] inline int poolingReach(float width) {
    return cvRound(3 * width);
}

} // namespace patchlab
