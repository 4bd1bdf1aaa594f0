#include "core/pipeline/stages.h"

#include "core/noise/stabiliser.h"

namespace patchlab {

void stabiliseStage(Tile& tile) {
    const Stabiliser stabiliser = tile.page.noise.stabiliser(tile.group);
    StableRegion stable = stabiliser.stabilise(*tile.input, tile.padded, tile.progress);
    tile.planes = std::move(stable.planes);
    tile.sides = {{static_cast<int>(tile.neighbours[0].size()), static_cast<int>(tile.neighbours[1].size())},
                  [&](int side, int index) {
                      return stabiliser.stabilise(*tile.neighbours.at(side)[index], tile.padded, tile.progress).planes;
                  }};
    passOn(tile);
    tile.sides = {};
    stable.planes = std::move(tile.planes);
    const double removedShare = std::min(1.0, tile.options.strength) * (1 - tile.options.keepGrain);
    stabiliser.restore(std::move(stable), removedShare, *tile.input, tile.kept, *tile.output, tile.region,
                       tile.progress);
}

} // namespace patchlab
