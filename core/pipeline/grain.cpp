#include "core/pipeline/stages.h"

namespace patchlab {

/// Puts back a share of the brightness noise. Each band of a spectrum is a brightness.
void grainStage(Tile& tile) {
    const double share = tile.options.keepGrain;
    const std::size_t count = share == 0 ? 0 : tile.page.subspace.empty() ? 1 : tile.planes.size();
    const std::span grainy = std::span(tile.planes).first(count);
    const std::vector<Grid> noisy(grainy.begin(), grainy.end());
    passOn(tile);
    for (std::size_t i = 0; i < count; ++i) {
        const cv::Mat1f clean = asMat(tile.planes[i]);
        cv::addWeighted(clean, 1 - share, asMat(noisy[i]), share, 0, clean);
    }
}

} // namespace patchlab
