#pragma once

#include "core/pipeline/pipeline.h"

namespace patchlab {

/// What `imageOf` gives for one page, or for several as the channels of one image.
[[nodiscard]] Image composite(std::span<const int> pages, const std::function<Image(int page)>& imageOf);

/// Where a page has hot pixels, as x and y, whether or not they are mended.
[[nodiscard]] std::vector<std::pair<int, int>> findHotPixels(const Pipeline& pipeline, int page,
                                                             const Progress& progress);

/// The first channel's sum over the pixels of an aperture that have data, in one frame.
struct TracePoint {
    int frame = 0;
    double before = 0;
    double after = 0;
};

/// `result` shows the part `covered` of the input, which holds the aperture.
[[nodiscard]] TracePoint apertureSums(const Image& input, const Region& aperture, const Image& result,
                                      const Region& covered);

/// Follows an aperture through the frames around `page`, the nearest first.
void traceAperture(const Pipeline& pipeline, int page, const Region& aperture,
                   const std::function<void(const TracePoint&)>& observer, const Progress& progress);

} // namespace patchlab
