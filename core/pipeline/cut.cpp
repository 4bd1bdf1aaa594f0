#include "core/pipeline/stages.h"

#include "core/image/planes.h"
#include "core/noise/model/spectrum.h"
#include "core/support/parallel.h"

#include <tbb/task_arena.h>

namespace patchlab {
namespace {

constexpr int tileAlignment = 1 << (scaleCount - 1); // At such corners the halved copies of all tiles agree.

/// All of a narrow region lies near the margin, where the smaller copies still differ. It can afford a wider one.
int marginOfNarrow(const Region& region) {
    constexpr int narrow = 128;
    return std::max(0, narrow - std::min(region.width, region.height));
}

} // namespace

/// Margins cost time and large tiles memory, which matters only beside a large image.
void forEachTile(const Tile& tile, int side, const Progress& progress,
                 const std::function<void(const Region&, const Progress&)>& work) {
    const Region& region = tile.region;
    if (std::max(region.width, region.height) <= side * 3 / 2 && side == usualTileSide) {
        work(region, progress);
        return;
    }
    std::vector<Region> parts;
    for (const cv::Range rows : evenParts(region.height, side)) {
        for (const cv::Range columns : evenParts(region.width, side)) {
            parts.push_back({region.x + columns.start, region.y + rows.start, columns.size(), rows.size()});
        }
    }
    // While one tile is in a step that only one thread can take, the others keep the rest busy. Each costs memory,
    // which is dear beside a large image or for a deep tile, so there threads share a tile.
    const int threads = tbb::this_task_arena::max_concurrency();
    const int mostAtOnce =
        side < usualTileSide ? 1 : std::clamp(tile.input->samples().size() > manySamples ? threads / 2 : threads, 1, 4);
    parallelFor(
        static_cast<int>(parts.size()), progress,
        [&](int index) {
            tbb::this_task_arena::isolate([&] { work(parts[index], parts.size() > 1 ? progress.silent() : progress); });
        },
        mostAtOnce);
}

void cutStage(Tile& tile) {
    const int reach = marginOfNarrow(tile.region) + reachOf(tile);
    forEachTile(tile, usualTileSide, tile.progress, [&](const Region& kept, const Progress& progress) {
        Tile part = tile;
        part.kept = kept;
        const cv::Point first((kept.x - reach) / tileAlignment * tileAlignment,
                              (kept.y - reach) / tileAlignment * tileAlignment);
        part.padded =
            asRegion(cv::Rect(first, asRect(kept).br() + cv::Point(reach, reach)) & asRect(tile.input->bounds()));
        part.progress = progress;
        passOn(part);
    });
}

int cutReach(const Tile& tile) {
    return marginOfNarrow(tile.region) + tileAlignment - 1;
}

} // namespace patchlab
