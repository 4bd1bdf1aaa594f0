#include "core/image/planes.h"

#include "core/image/colours.h"
#include "core/image/gaps.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

namespace patchlab {

std::vector<cv::Range> evenParts(int length, int longest) {
    std::vector<cv::Range> parts(divideRoundingUp(length, longest));
    const auto edge = [&](std::int64_t index) { return static_cast<int>(length * index / std::ssize(parts)); };
    for (int index = 0; index < std::ssize(parts); ++index) {
        parts[index] = {edge(index), edge(index + 1)};
    }
    return parts;
}

void reduceBands(int rows, const Progress& progress, const std::function<Merge(cv::Range)>& work) {
    constexpr int bandHeight = 16 * sumCell;
    parallelReduce(divideRoundingUp(rows, bandHeight), progress.silent(),
                   [&](int index) { return work({index * bandHeight, std::min(rows, (index + 1) * bandHeight)}); });
}

void forEachBand(int rows, const Progress& progress, const std::function<void(cv::Range)>& body) {
    reduceBands(rows, progress, [&](cv::Range band) -> Merge {
        body(band);
        return [] {};
    });
}

void forEachRow(int rows, const Progress& progress, const std::function<void(int)>& body) {
    tbb::this_task_arena::isolate([&] {
        forEachBand(rows, progress, [&](cv::Range band) {
            for (int y = band.start; y < band.end; ++y) {
                body(y);
            }
        });
    });
}

Grid cellMeans(cv::Size size, const Progress& progress,
               const std::function<void(int y, Eigen::Ref<Eigen::ArrayXf> sum)>& addRow) {
    Grid means(divideRoundingUp(size.height, sumCell), divideRoundingUp(size.width, sumCell));
    forEachBand(size.height, progress, [&](cv::Range band) {
        Eigen::ArrayXf sum(means.columns() * sumCell);
        for (int top = band.start; top < band.end; top += sumCell) {
            const int rows = std::min(sumCell, band.end - top);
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
    forEachBand(plane.rows(), progress,
                [&](cv::Range band) { filterKernels().convolve(plane, filter, band.start, band.end, result); });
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
        forEachBand(region.height, progress, [&](cv::Range range) {
            const cv::Rect rows(0, range.start, region.width, range.size());
            const Region band = asRegion(rows + asRect(region).tl());
            for (int channel = 0; const double weight : lumaWeights) {
                cv::scaleAdd(asMat(finitePlane(image, channel++, band)), weight, luma(rows), luma(rows));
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
