#include "core/pipeline/stages.h"

#include "core/image/planes.h"
#include "core/noise/spectrum.h"
#include "core/support/parallel.h"

#include <tbb/task_arena.h>

namespace patchlab {
namespace {

/// Margins cost time and large tiles memory, which matters only beside a large image.
std::vector<Region> tilesOf(const Region& region) {
    constexpr int largestWhole = 1536;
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
    const std::vector<Region> parts = tilesOf(tile.region);
    const auto work = [&](const Region& kept, const Progress& progress) {
        Tile part = tile;
        part.kept = kept;
        const cv::Point first((kept.x - reach) / alignment * alignment, (kept.y - reach) / alignment * alignment);
        part.padded =
            asRegion(cv::Rect(first, asRect(kept).br() + cv::Point(reach, reach)) & asRect(tile.input->bounds()));
        part.progress = progress;
        passOn(part);
    };
    if (parts.size() == 1) {
        work(parts.front(), tile.progress);
        return;
    }
    // While one tile is in a step that only one thread can take, the others keep the rest busy. Each costs memory,
    // which is dear beside a large image, so there two threads share a tile.
    constexpr std::size_t manySamples = 20'000'000;
    const int threads = tbb::this_task_arena::max_concurrency();
    const int mostAtOnce = std::clamp(tile.input->samples().size() > manySamples ? threads / 2 : threads, 1, 4);
    parallelFor(
        static_cast<int>(parts.size()), tile.progress,
        [&](int index) { tbb::this_task_arena::isolate([&] { work(parts[index], tile.progress.silent()); }); },
        mostAtOnce);
}

} // namespace patchlab
