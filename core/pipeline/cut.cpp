#include "core/pipeline/stages.h"

#include "core/image/planes.h"
#include "core/noise/spectrum.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Margins cost time and large tiles memory, which matters only beside a large image.
std::vector<Region> tilesOf(const Region& region) {
    constexpr int largestWhole = 2048;
    constexpr int usual = 1024;
    const int side = std::max(region.width, region.height) <= largestWhole ? largestWhole : usual;
    const std::int64_t across = divideRoundingUp(region.width, side);
    const std::int64_t down = divideRoundingUp(region.height, side);
    const auto corner = [&](int column, int row) {
        return cv::Point(region.x + static_cast<int>(std::int64_t{region.width} * column / across),
                         region.y + static_cast<int>(std::int64_t{region.height} * row / down));
    };
    std::vector<Region> tiles;
    for (int row = 0; row < down; ++row) {
        for (int column = 0; column < across; ++column) {
            tiles.push_back(asRegion({corner(column, row), corner(column + 1, row + 1)}));
        }
    }
    return tiles;
}

} // namespace

void cutStage(Tile& tile) {
    constexpr int alignment = 1 << (scaleCount - 1); // At such corners the halved copies of all tiles agree.
    int reach = 0;
    for (const Stage& stage : tile.stagesLeft) {
        reach += stage.reach == nullptr ? 0 : stage.reach(tile);
    }
    const Progress progress = tile.progress;
    const std::vector<Region> parts = tilesOf(tile.region);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        tile.kept = parts[index];
        const cv::Point first((tile.kept.x - reach) / alignment * alignment,
                              (tile.kept.y - reach) / alignment * alignment);
        tile.padded =
            asRegion(cv::Rect(first, asRect(tile.kept).br() + cv::Point(reach, reach)) & asRect(tile.input->bounds()));
        tile.progress = progress.step(index, parts.size());
        passOn(tile);
    }
}

} // namespace patchlab
