#include "core/pipeline/stages.h"

namespace patchlab {

/// The result of a JPEG stays a picture that could have been stored as that file.
void boundStage(Tile& tile) {
    if (!tile.page.jpegBounds) {
        passOn(tile);
        return;
    }
    passOnWider(tile, blocksAround(tile.region, *tile.input), [&](const Region& blocks, Image& result) {
        // One who asks for more than the noise to go is not held to the file.
        const auto allowance = static_cast<float>(std::max(1.0, tile.options.strength));
        keepWithin(*tile.page.jpegBounds * allowance, *tile.input, blocks, result, tile.progress);
    });
}

int boundReach(const Tile& tile) {
    return tile.page.jpegBounds ? BlockMatrix::rows - 1 : 0;
}

} // namespace patchlab
