#include "core/pipeline/stages.h"

#include "core/image/planes.h"

namespace patchlab {

/// The result of a JPEG stays a picture that could have been stored as that file.
void boundStage(Tile& tile) {
    if (!tile.page.jpegBounds) {
        passOn(tile);
        return;
    }
    Tile blocks = tile;
    blocks.region = blocksAround(tile.region, *tile.input);
    std::optional<Image> wider;
    if (blocks.region != tile.region) {
        blocks.output = &wider.emplace(tile.page.original().cropped(blocks.region, tile.progress));
    }
    passOn(blocks);
    // One who asks for more than the noise to go is not held to the file.
    const auto allowance = static_cast<float>(std::max(1.0, tile.options.strength));
    keepWithin(*tile.page.jpegBounds * allowance, *tile.input, blocks.region, *blocks.output, tile.progress);
    for (int channel = 0; wider && channel < wider->channels(); ++channel) {
        asMat(*wider, channel)(asRect(tile.region) - asRect(blocks.region).tl()).copyTo(asMat(*tile.output, channel));
    }
}

} // namespace patchlab
