#include "core/pipeline/stages.h"

#include "core/image/planes.h"

namespace patchlab {

void keepStage(Tile& tile) {
    const double grain = tile.options.keepGrain;
    const Grid grainy = grain > 0 ? tile.planes.front() : Grid();
    passOn(tile);
    if (grain > 0) {
        const cv::Mat1f brightness = asMat(tile.planes.front());
        cv::addWeighted(brightness, 1 - grain, asMat(grainy), grain, 0, brightness);
    }
}

} // namespace patchlab
