#include "core/noise/bayer.h"

#include "core/image/planes.h"
#include "core/image/sampling.h"

#include <algorithm>

namespace patchlab {
namespace {

constexpr int cellsPerSide = 8;

/// How far the chequerboard in a block stands out: the squared mean of its amplitude in each cell, over the variance
/// of that mean. Noise and texture give χ² with one degree of freedom. NaN for a block that is plain or lacks data.
double chequerSignificance(const Image& image, int left, int top) {
    double sum = 0;
    double squares = 0;
    for (int y = top; y < top + 2 * cellsPerSide; y += 2) {
        for (int x = left; x < left + 2 * cellsPerSide; x += 2) {
            const double amplitude =
                double{image.at(x, y)} + image.at(x + 1, y + 1) - image.at(x + 1, y) - image.at(x, y + 1);
            sum += amplitude;
            squares += amplitude * amplitude;
        }
    }
    const double coherent = sum * sum / (cellsPerSide * cellsPerSide);
    return (cellsPerSide * cellsPerSide - 1) * coherent / (squares - coherent);
}

} // namespace

bool isMosaic(const Image& image) {
    constexpr int side = 2 * cellsPerSide;
    constexpr double significant = 6.6; // By chance, in one block of a hundred.
    constexpr int fewestBlocks = 4;
    if (image.channels() != 1 || image.info().mosaic) {
        return image.channels() == 1;
    }
    int blocks = 0;
    int chequered = 0;
    for (const Region& region : sampleRegions(image)) {
        for (int y = region.y; y + side <= region.y + region.height; y += side) {
            for (int x = region.x; x + side <= region.x + region.width; x += side) {
                const double significance = chequerSignificance(image, x, y);
                blocks += std::isnan(significance) ? 0 : 1;
                chequered += significance > significant ? 1 : 0;
            }
        }
    }
    return chequered >= fewestBlocks && 2 * chequered > blocks;
}

Image splitMosaic(const Image& mosaic, const Progress& progress) {
    const Region cells = cellsOf(mosaic.bounds());
    const ImageInfo& info = mosaic.info();
    Image sites(cells.width, cells.height, 4,
                {.sampleType = info.sampleType, .peak = info.peak, .offset = info.offset, .noData = info.noData});
    // Half a cell at the edge borrows the missing sites from the cell before.
    const auto inside = [](int position, int size) { return position < size ? position : std::max(0, position - 2); };
    for (int y = 0; y < 2 * cells.height; ++y) {
        progress.throwIfStopped();
        for (int x = 0; x < 2 * cells.width; ++x) {
            sites.at(x / 2, y / 2, y % 2 * 2 + x % 2) =
                mosaic.at(inside(x, mosaic.width()), inside(y, mosaic.height()));
        }
    }
    return sites;
}

Region cellsOf(const Region& region) {
    return asRegion({cv::Point(region.x / 2, region.y / 2),
                     cv::Point((region.x + region.width + 1) / 2, (region.y + region.height + 1) / 2)});
}

void joinMosaic(const Image& sites, const Region& region, Image& mosaic) {
    const Region cells = cellsOf(region);
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            mosaic.at(x - region.x, y - region.y) = sites.at(x / 2 - cells.x, y / 2 - cells.y, y % 2 * 2 + x % 2);
        }
    }
}

} // namespace patchlab
