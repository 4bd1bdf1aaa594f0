#pragma once

#include "core/pipeline/pipeline.h"

namespace patchlab {

/// What `imageOf` gives for one page, or for several as the channels of one image.
[[nodiscard]] Image composite(std::span<const int> pages, const std::function<Image(int page)>& imageOf);

/// Where a page has hot pixels, as x and y, whether or not they are mended.
[[nodiscard]] std::vector<std::pair<int, int>> findHotPixels(const Pipeline& pipeline, int page,
                                                             const Progress& progress);

/// One pixel's first channel in one frame.
struct TracePoint {
    int frame = 0;
    double before = 0;
    double after = 0;
};

/// Follows a pixel through the frames around `page`, the nearest first.
void tracePixel(const Pipeline& pipeline, int page, int x, int y,
                const std::function<void(const TracePoint&)>& observer, const Progress& progress);

} // namespace patchlab
