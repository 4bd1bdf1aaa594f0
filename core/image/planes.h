#pragma once

#include "core/image/image.h"
#include "core/kernels/filters.h"
#include "core/support/parallel.h"

#include <Eigen/Core>
#include <opencv2/core.hpp>

namespace patchlab {

/// Views that share the pixels. OpenCV has no read-only matrix, so constness is the caller's to keep.
[[nodiscard]] inline cv::Mat1f asMat(const Grid& grid) {
    return {grid.rows(), grid.columns(), const_cast<float*>(grid.row(0)), grid.stride() * sizeof(float)};
}

[[nodiscard]] inline cv::Mat1f asMat(const Image& image, int channel) {
    return {image.height(), image.width(), const_cast<float*>(image.plane(channel).data())};
}

[[nodiscard]] inline Eigen::Map<Eigen::ArrayXf> rowOf(const cv::Mat1f& plane, int y) {
    return {const_cast<float*>(plane[y]), plane.cols};
}

[[nodiscard]] inline cv::Rect asRect(const Region& region) {
    return {region.x, region.y, region.width, region.height};
}

[[nodiscard]] inline Region asRegion(const cv::Rect& rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

/// With a margin all around, as far as the bounds allow.
[[nodiscard]] inline Region widened(const Region& region, int margin, const Region& bounds) {
    return asRegion((asRect(region) - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & asRect(bounds));
}

/// The fewest ranges of about one size, at most `longest`, that make up `length`.
[[nodiscard]] std::vector<cv::Range> evenParts(int length, int longest);

/// Runs `body` on all threads, for slabs of rows that together make up `rows`. Reports no progress.
void forEachSlab(int rows, const Progress& progress, const std::function<void(cv::Range)>& body);

/// Likewise, and what each slab returns is merged in their order.
void reduceSlabs(int rows, const Progress& progress, const std::function<Merge(cv::Range)>& work);

/// Likewise for each row. The calling thread takes up no other work while it waits, so it may hold a lock.
void forEachRow(int rows, const Progress& progress, const std::function<void(int)>& body);

/// The means over squares of `sumCell` of a plane that is never held whole: `addRow` adds each of its rows to a sum.
[[nodiscard]] Grid cellMeans(cv::Size size, const Progress& progress,
                             const std::function<void(int y, Eigen::Ref<Eigen::ArrayXf> sum)>& addRow);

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
