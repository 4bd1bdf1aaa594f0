#pragma once

#include "core/noise/transform/stabiliser.h"

namespace patchlab {

/// A few small squares spread over the picture, stabilised: enough to weigh its noise in a time that hardly counts.
[[nodiscard]] std::vector<StableRegion> stableWindows(const Image& image, const Stabiliser& stabiliser);

/// 255 where a pixel of any channel was set aside.
[[nodiscard]] cv::Mat1b unusableIn(const StableRegion& window);

} // namespace patchlab
