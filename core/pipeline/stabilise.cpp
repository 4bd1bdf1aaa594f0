#include "core/pipeline/stages.h"

#include "core/noise/stabiliser.h"

namespace patchlab {
namespace {

Grid fieldIn(const NoiseMap& field, const Region& region, const Region& picture) {
    Grid factors = field.empty() ? Grid() : Grid(region.height, region.width);
    for (int y = 0; y < factors.rows(); ++y) {
        for (int x = 0; x < region.width; ++x) {
            factors.row(y)[x] = field.at(region.x + x, region.y + y, picture);
        }
    }
    return factors;
}

} // namespace

void stabiliseStage(Tile& tile) {
    const Stabiliser stabiliser = tile.page.noise.stabiliser(tile.group);
    StableRegion stable = stabiliser.stabilise(*tile.input, tile.padded, tile.progress);
    tile.planes = std::move(stable.planes);
    tile.field = fieldIn(tile.page.noise.model.channels[tile.group.first].field, tile.padded, tile.input->bounds());
    tile.sides = {tile.page.neighbourNoise, [&](int side, int index) {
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
