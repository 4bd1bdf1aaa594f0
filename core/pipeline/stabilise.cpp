#include "core/pipeline/stages.h"

#include "core/noise/transform/stabiliser.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// In stabilised units, the tones are spaced about as the eye sees them.
void weighShadows(Tile& tile, const Stabiliser& stabiliser) {
    constexpr double least = 0.01;
    const double darkest = stabiliser.brightnessAt(&Levels::usualLow);
    const double reach = std::max(1.0, (stabiliser.brightnessAt(&Levels::usualHigh) - darkest) / 2);
    cv::Mat1f tones;
    cv::blur(asMat(tile.planes.front()), tones, {9, 9});
    const cv::Mat1f depth = cv::min(cv::max(1 - (tones - darkest) / reach, 0), 1);
    scaleField(tile, 1 + (std::max(least, tile.options.shadowStrength) - 1) * depth);
}

} // namespace

void scaleField(Tile& tile, const cv::Mat1f& factors) {
    if (!factors.empty()) {
        tile.field = toGrid(tile.field.rows() > 0 ? cv::Mat1f(factors.mul(asMat(tile.field))) : factors);
    }
}

void stabiliseStage(Tile& tile) {
    const Stabiliser stabiliser = tile.page.noise.stabiliser(tile.group);
    StableRegion stable = stabiliser.stabilise(*tile.input, tile.padded, tile.progress);
    tile.planes = std::move(stable.planes);
    tile.field = tile.page.noise.fieldIn(tile.group, tile.padded, tile.input->bounds());
    if (tile.options.shadowStrength != 1) {
        weighShadows(tile, stabiliser);
    }
    if (const StrengthMap& map = tile.options.strengthMap; !map.empty()) {
        scaleField(tile, cv::Mat1f(bytesUnder(tile, std::bind_front(filteringLevels, map))) / 255);
    }
    tile.sides = {tile.page.neighbourNoise,
                  [&](int side, int index) {
                      return stabiliser.stabilise(*tile.neighbours.at(side)[index], tile.padded, tile.progress).planes;
                  },
                  tile.page.sliceStep};
    passOn(tile);
    tile.sides = {};
    stable.planes = std::move(tile.planes);
    stabiliser.restore(std::move(stable), removedShare(tile.options), *tile.input, tile.kept, *tile.output, tile.region,
                       tile.progress);
}

} // namespace patchlab
