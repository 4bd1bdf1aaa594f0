#include "core/noise/bayer.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/image/sampling.h"

#include <algorithm>

namespace patchlab {
namespace {

constexpr int cellsPerSide = 8;

/// A pattern in a cell of pixels, row by row, that a plain area or a slope does not show.
struct Carrier {
    int side;
    std::array<int, 9> weights;
};

/// How far the pattern in a block stands out: the squared mean of its amplitude in each cell, over the variance
/// of that mean. Noise and texture give χ² with one degree of freedom. Cells with a gap are left out. NaN for a block
/// that is plain or has few others.
double significanceOf(const Carrier& carrier, const Image& image, int left, int top) {
    const int side = carrier.side;
    const DataTest hasData(image, 0);
    double sum = 0;
    double squares = 0;
    int count = 0;
    for (int y = top; y < top + side * cellsPerSide; y += side) {
        for (int x = left; x < left + side * cellsPerSide; x += side) {
            double amplitude = 0;
            bool whole = true;
            for (int row = 0; row < side; ++row) {
                for (int column = 0; column < side; ++column) {
                    const std::size_t pixel = std::size_t{1} * (y + row) * image.width() + x + column;
                    amplitude += carrier.weights[row * side + column] * double{image.plane(0)[pixel]};
                    whole = whole && hasData(pixel);
                }
            }
            sum += whole ? amplitude : 0;
            squares += whole ? amplitude * amplitude : 0;
            count += whole ? 1 : 0;
        }
    }
    const double coherent = sum * sum / count;
    return count < cellsPerSide ? NAN : (count - 1) * coherent / (squares - coherent);
}

/// Whether most blocks show one of the carriers, which have one size.
bool isPatterned(const Image& image, std::span<const Carrier> carriers, double significant) {
    constexpr int fewestBlocks = 4;
    const std::vector<Region> blocks = sampleTiles(image, carriers.front().side * cellsPerSide);
    int plain = 0;
    int patterned = 0;
    for (auto block = blocks.begin(); block != blocks.end() && 2 * plain < std::ssize(blocks); ++block) {
        double significance = 0; // NaN where there is nothing to judge.
        for (const Carrier& carrier : carriers) {
            significance += significanceOf(carrier, image, block->x, block->y);
        }
        plain += significance <= significant ? 1 : 0;
        patterned += significance > significant ? 1 : 0;
    }
    return patterned >= fewestBlocks && patterned > plain;
}

} // namespace

bool isMosaic(const Image& image) {
    constexpr std::array chequerboard{Carrier{2, {1, -1, -1, 1}}};
    constexpr double significant = 6.6; // By chance, in one block of a hundred.
    return image.channels() == 1 && (image.info().mosaic || isPatterned(image, chequerboard, significant));
}

bool isXTrans(const Image& image) {
    // Its green sites make a wave of three pixels along each diagonal, here in two phases.
    constexpr std::array waves{Carrier{3, {2, -1, -1, -1, -1, 2, -1, 2, -1}},
                               Carrier{3, {0, 1, -1, 1, -1, 0, -1, 0, 1}}};
    constexpr double significant = 9.2;
    return image.channels() == 1 && isPatterned(image, waves, significant);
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
