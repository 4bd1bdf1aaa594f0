#include "core/pipeline/stages.h"

namespace patchlab {

void smoothStage(Tile& tile) {
    const Smoothing smoothing = tile.mostlyNoise ? Smoothing() : tile.page.manner[tile.group.first].smoothing;
    const Grid noisy = smoothing.share > 0 ? tile.planes.front() : Grid();
    passOn(tile);
    if (smoothing.share > 0) {
        smooth(noisy, smoothing, tile.noise.front(), tile.field, tile.planes.front());
    }
}

/// Its blur reads the noisy plane, for which the filter's margin serves too.
int smoothReach(const Tile& tile) {
    const Smoothing& smoothing = tile.page.manner[tile.group.first].smoothing;
    return smoothing.share > 0 ? std::max(0, reachOf(smoothing) - filterReach(tile)) : 0;
}

} // namespace patchlab
