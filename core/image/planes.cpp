#include "core/image/planes.h"

#include "core/image/colours.h"
#include "core/image/gaps.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

namespace patchlab {

namespace {

constexpr int slabHeight = 16 * sumCell;

cv::Range slabAt(int index, int rows) {
    return {index * slabHeight, std::min(rows, (index + 1) * slabHeight)};
}

} // namespace

std::vector<cv::Range> evenParts(int length, int longest) {
    std::vector<cv::Range> parts(divideRoundingUp(length, longest));
    const auto edge = [&](std::int64_t index) { return static_cast<int>(length * index / std::ssize(parts)); };
    for (int index = 0; index < std::ssize(parts); ++index) {
        parts[index] = {edge(index), edge(index + 1)};
    }
    return parts;
}

void reduceSlabs(int rows, const Progress& progress, const std::function<Merge(cv::Range)>& work) {
    parallelReduce(divideRoundingUp(rows, slabHeight), progress.silent(),
                   [&](int index) { return work(slabAt(index, rows)); });
}

void forEachSlab(int rows, const Progress& progress, const std::function<void(cv::Range)>& body) {
    parallelFor(divideRoundingUp(rows, slabHeight), progress.silent(), [&](int index) { body(slabAt(index, rows)); });
}

void forEachRow(int rows, const Progress& progress, const std::function<void(int)>& body) {
    tbb::this_task_arena::isolate([&] {
        forEachSlab(rows, progress, [&](cv::Range slab) {
            for (int y = slab.start; y < slab.end; ++y) {
                body(y);
            }
        });
    });
}

Grid cellMeans(cv::Size size, const Progress& progress,
               const std::function<void(int y, Eigen::Ref<Eigen::ArrayXf> sum)>& addRow) {
    Grid means(divideRoundingUp(size.height, sumCell), divideRoundingUp(size.width, sumCell));
    forEachSlab(size.height, progress, [&](cv::Range slab) {
        Eigen::ArrayXf sum(means.columns() * sumCell);
        for (int top = slab.start; top < slab.end; top += sumCell) {
            const int rows = std::min(sumCell, slab.end - top);
            sum.setZero();
            for (int y = top; y < top + rows; ++y) {
                addRow(y, sum.head(size.width));
            }
            auto cells = rowOf(asMat(means), top / sumCell);
            cells = Eigen::Array4Xf::Map(sum.data(), sumCell, cells.size()).colwise().mean() / static_cast<float>(rows);
            cells.tail(1) *= sumCell / static_cast<float>((size.width - 1) % sumCell + 1);
        }
    });
    return means;
}

Grid convolved(const Grid& plane, const EvenFilter& filter, const Progress& progress) {
    Grid result(plane.rows(), plane.columns());
    forEachSlab(plane.rows(), progress, [&](cv::Range slab) {
        filterKernels().convolve(plane, filter, slab.start, slab.end, result.row(0), result.stride());
    });
    return result;
}

Grid toGrid(const cv::Mat1f& plane) {
    Grid grid(plane.rows, plane.cols);
    plane.copyTo(asMat(grid));
    return grid;
}

Grid finitePlane(const Image& image, int channel, const Region& region) {
    Grid plane = toGrid(asMat(image, channel)(asRect(region)));
    if (mayHaveGaps(image, channel, region)) {
        fillGaps(asMat(plane), gapsOf(image, channel, region));
    }
    return plane;
}

std::vector<Grid> brightnessPlanes(const Image& image, const Region& region, const Progress& progress) {
    std::vector<Grid> planes;
    if (image.info().rgb) {
        const cv::Mat1f luma = asMat(planes.emplace_back(region.height, region.width));
        forEachSlab(region.height, progress, [&](cv::Range range) {
            const cv::Rect rows(0, range.start, region.width, range.size());
            const Region slab = asRegion(rows + asRect(region).tl());
            for (int channel = 0; const double weight : lumaWeights) {
                cv::scaleAdd(asMat(finitePlane(image, channel++, slab)), weight, luma(rows), luma(rows));
            }
        });
    }
    for (int channel = image.info().rgb ? 3 : 0; channel < image.pictureChannels(); ++channel) {
        progress.throwIfStopped();
        planes.push_back(finitePlane(image, channel, region));
    }
    return planes;
}

bool hasColour(const Image& image) {
    const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return image.info().rgb && !(std::ranges::equal(image.plane(0), image.plane(1), same) &&
                                 std::ranges::equal(image.plane(0), image.plane(2), same));
}

} // namespace patchlab
