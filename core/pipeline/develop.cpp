#include "core/pipeline/stages.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {

/// A mosaic is filtered as a colour picture, and sampled again. Its sites then stay in step, and develop without
/// fringes or a grid.
void developStage(Tile& tile) {
    if (developReach(tile) == 0) {
        passOn(tile);
        return;
    }
    const int cell = tile.page.noise.subject.cell();
    Tile colours = tile;
    colours.padded = asRegion({asRect(tile.padded).tl() * cell, asRect(tile.padded).size() * cell});
    const Development development(tile.page.filters, asRect(colours.padded).tl());
    colours.planes = development.planesOf(std::exchange(tile.planes, {}));
    colours.sides.planesOf = [&](int side, int index) {
        return development.planesOf(tile.sides.planesOf(side, index));
    };
    if (tile.field.rows() > 0) {
        colours.field = Grid(colours.padded.height, colours.padded.width);
        cv::resize(asMat(tile.field), asMat(colours.field), asRect(colours.padded).size());
    }
    colours.noise.clear();
    for (NoiseSpectrum spectrum : development.spectra()) {
        // The colours' spectrum is steep, so that too low a reading costs six times what too high a one does.
        constexpr double colourMargin = 1.1;
        const double share = colours.noise.empty() ? 1 : colourMargin * tile.options.colourStrength;
        std::ranges::transform(spectrum, tile.noise.front().spectrum.rings, spectrum.begin(), std::multiplies());
        colours.noise.push_back({spectrum, static_cast<float>(share * tile.noise.front().strength)});
    }
    passOn(colours);
    tile.planes = development.sampled(colours.planes);
}

int developReach(const Tile& tile) {
    const NoiseSubject& subject = tile.page.noise.subject;
    return tile.page.filters.side > 0 && (subject.xTrans() || tile.group.count == 4) ? siteColourReach : 0;
}

} // namespace patchlab
