#include "core/pipeline/stages.h"

namespace patchlab {

void smoothStage(Tile& tile) {
    Smoothing smoothing = tile.page.manner[tile.group.first].smoothing;
    // At half the strength most of the noise is meant to stay, and a blur would take it.
    smoothing.share *= std::clamp(2 * tile.noise.front().strength - 1, 0.0F, 1.0F);
    const Grid noisy = smoothing.share > 0 ? tile.planes.front() : Grid();
    passOn(tile);
    if (smoothing.share > 0) {
        smooth(noisy, smoothing, tile.noise.front().spectrum, tile.planes.front());
    }
}

} // namespace patchlab
