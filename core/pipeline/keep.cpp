#include "core/pipeline/stages.h"

#include "core/denoise/faint_detail.h"

namespace patchlab {

void keepStage(Tile& tile) {
    const std::vector<Grid> noisy = tile.planes;
    passOn(tile);
    std::vector<PlaneNoise> chance = tile.noise;
    for (std::size_t i = 0; i < chance.size(); ++i) {
        chance[i].strength *= tile.page.manner[tile.group.first + i].tails.margin();
    }
    restoreFaintDetail(noisy, tile.planes, chance, tile.progress, tile.field);
}

/// The filter's margin is near enough to clean to serve this stage too.
int keepReach(const Tile& tile) {
    return std::max(0, faintDetailReach - filterReach(tile));
}

} // namespace patchlab
