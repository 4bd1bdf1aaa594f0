#include "core/pipeline/stages.h"

#include "core/image/overlays.h"
#include "core/support/error.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace patchlab {

constexpr int sparingRim = 24;

/// The filters need a noise that changes slowly, and patches from a spared place would carry its noise over the rim.
cv::Mat1b filteringLevels(const StrengthMap& map, const cv::Rect& part) {
    constexpr int least = 8; // The filters divide by the noise.
    cv::Mat1b levels;
    cv::dilate(asMat(map)(part), levels, cv::Mat::ones(2 * sparingRim + 1, 2 * sparingRim + 1, CV_8U));
    return cv::max(levels, least);
}

/// Comes first and works in the file's units, so that black in the map leaves a pixel as it came.
void spareStage(Tile& tile) {
    const StrengthMap& map = tile.options.strengthMap;
    if (!map.empty() && (map.width() != tile.input->width() || map.height() != tile.input->height())) {
        throw Error(fmt::format("the strength map's size is {}×{}, and the image's {}×{}", map.width(), map.height(),
                                tile.input->width(), tile.input->height()));
    }
    passOn(tile);
    if (map.empty()) {
        return;
    }
    const Region& region = tile.region;
    forEachSlab(region.height, tile.progress, [&](cv::Range rows) {
        const Region slab{region.x, region.y + rows.start, region.width, rows.size()};
        const Image given = tile.page.givenIn(slab);
        const cv::Mat1b wanted = asMat(map)(asRect(slab));
        const cv::Mat1b used = filteringLevels(map, asRect(slab));
        for (int channel = 0; channel < given.pictureChannels(); ++channel) {
            for (int y = 0; y < slab.height; ++y) {
                for (int x = 0; x < slab.width; ++x) {
                    float& clean = tile.output->at(x, rows.start + y, channel);
                    if (const float before = given.at(x, y, channel); std::isfinite(before)) {
                        clean =
                            std::lerp(before, clean, static_cast<float>(wanted(y, x)) / static_cast<float>(used(y, x)));
                    }
                }
            }
        }
    });
}

int spareReach(const Tile& tile) {
    return tile.options.strengthMap.empty() ? 0 : sparingRim;
}

} // namespace patchlab
