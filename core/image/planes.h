#pragma once

#include "core/image/image.h"
#include "core/kernels/filters.h"
#include "core/support/progress.h"

#include <opencv2/core.hpp>

namespace patchlab {

/// Views that share the pixels. OpenCV has no read-only matrix, so constness is the caller's to keep.
[[nodiscard]] inline cv::Mat1f asMat(const Grid& grid) {
    return {grid.rows(), grid.columns(), const_cast<float*>(grid.row(0)), grid.stride() * sizeof(float)};
}

[[nodiscard]] inline cv::Mat1f asMat(const Image& image, int channel) {
    return {image.height(), image.width(), const_cast<float*>(image.plane(channel).data())};
}

[[nodiscard]] inline cv::Rect asRect(const Region& region) {
    return {region.x, region.y, region.width, region.height};
}

[[nodiscard]] inline Region asRegion(const cv::Rect& rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

/// Runs `body` on all threads, for bands of rows that together make up `rows`. Reports no progress.
void forEachBand(int rows, const Progress& progress, const std::function<void(cv::Range)>& body);

[[nodiscard]] Grid convolved(const Grid& plane, const EvenFilter& filter, const Progress& progress = {});

[[nodiscard]] Grid toGrid(const cv::Mat1f& plane);

/// Part of one channel, with the pixels without data filled smoothly from those around them.
[[nodiscard]] Grid finitePlane(const Image& image, int channel, const Region& region);

/// What the paper learns from: BT.601 luma for colour, and otherwise every channel but alpha.
[[nodiscard]] std::vector<Grid> brightnessPlanes(const Image& image, const Region& region,
                                                 const Progress& progress = {});

/// Whether the image is flagged as colour and its three colours differ anywhere.
[[nodiscard]] bool hasColour(const Image& image);

} // namespace patchlab
