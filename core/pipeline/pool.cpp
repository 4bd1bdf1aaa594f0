#include "core/pipeline/stages.h"

#include "core/denoise/pooling.h"
#include "core/image/gaps.h"

namespace patchlab {

void poolStage(Tile& tile) {
    if (poolReach(tile) == 0) {
        passOn(tile);
        return;
    }
    Tile whole = tile;
    whole.region = widened(tile.region, poolReach(tile), tile.input->bounds());
    Image result = tile.input->cropped(whole.region, tile.progress);
    whole.output = &result;
    passOn(whole);
    const int pair =
        tile.neighbours[timeSides].empty() && tile.neighbours[timeSides + 1].empty() ? depthSides : timeSides;
    for (int channel = tile.group.first; channel < tile.group.first + tile.group.count; ++channel) {
        std::vector<cv::Mat1f> planes;
        std::vector<double> weights;
        const auto add = [&](const Image& frame, double weight) {
            planes.push_back(asMat(frame, channel)(asRect(whole.region)).clone());
            planes.back().setTo(NAN, gapsOf(frame, channel, whole.region));
            weights.push_back(weight);
        };
        add(*tile.input, 1);
        for (const int side : {pair, pair + 1}) {
            for (int index = 0; const std::shared_ptr<const Image>& frame : tile.neighbours.at(side)) {
                add(*frame, nearnessOfFrame(index++));
            }
        }
        takePooled(planes, weights, tile.page.noise.model.channels[channel], tile.page.manner[tile.group.first].pooling,
                   removedShare(tile.options), asMat(result, channel));
        const cv::Mat1f kept = asMat(result, channel)(asRect(tile.region) - asRect(whole.region).tl());
        cv::Mat(cv::max(kept, tile.page.noise.subject.levels()[channel].lowest))
            .copyTo(asMat(*tile.output, channel), ~gapsOf(*tile.input, channel, tile.region));
    }
}

int poolReach(const Tile& tile) {
    return poolingReach(tile.page.manner[tile.group.first].pooling);
}

} // namespace patchlab
