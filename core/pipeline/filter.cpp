#include "core/pipeline/stages.h"

#include "core/sparse/block_coder.h"

namespace patchlab {

void filterStage(Tile& tile) {
    const MethodSetup setup{settingsOf(tile.options.method), pack(tile.page.dictionary),
                            tile.page.dictionary.patchSize()};
    const cv::Point origin(tile.padded.x, tile.padded.y);
    if (tile.mostlyNoise) {
        tile.planes = removeAllButPlain(std::move(tile.planes), origin, tile.noise, setup, tile.progress, tile.field,
                                        tile.ground);
    } else if (!tile.sides.has(timeSides) && !tile.sides.has(depthSides)) {
        tile.planes = removeNoise(std::move(tile.planes), origin, tile.noise, setup, tile.progress, tile.field);
    } else {
        tile.planes =
            removeNoiseAcross(std::move(tile.planes), tile.sides, origin, tile.noise, setup, tile.progress, tile.field);
    }
}

int filterReach(const Tile& tile) {
    const int scales = developReach(tile) > 0 ? scaleCount : scalesFor(tile.noise, settingsOf(tile.options.method));
    return 16 * scales + 8;
}

} // namespace patchlab
