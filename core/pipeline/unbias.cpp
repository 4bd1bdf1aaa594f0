#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"
#include "core/noise/transform/darkening.h"

namespace patchlab {

/// The filters find a pixel's mean, which in a magnitude image lies above the truth, and in a developed one below.
void unbiasStage(Tile& tile) {
    passOn(tile);
    const double offset = tile.input->info().offset;
    const double share = removedShare(tile.options);
    for (int channel = tile.group.first; channel < tile.group.first + tile.group.count; ++channel) {
        const ChannelNoise& noise = tile.page.noise.model.channels[channel];
        cv::Mat1f means = asMat(*tile.output, channel)(asRect(tile.kept) - asRect(tile.region).tl());
        if (const double darkening = share * tile.page.manner[tile.group.first].darkening; darkening > 0) {
            undoDarkening(darkening, noise, -offset, tile.page.noise.subject.levels()[channel],
                          asMat(*tile.input, channel)(asRect(tile.kept)), means);
        }
        if (tile.page.magnitudes.empty()) {
            continue;
        }
        const MagnitudeMoments moments(tile.page.magnitudes[channel].coils);
        const cv::Mat1b gaps = gapsOf(*tile.input, channel, tile.kept);
        forEachSlab(means.rows, tile.progress, [&](cv::Range slab) {
            for (int y = slab.start; y < slab.end; ++y) {
                for (int x = 0; x < means.cols; ++x) {
                    const double sigma = tile.page.magnitudes[channel].sigma *
                                         noise.field.at(tile.kept.x + x, tile.kept.y + y, tile.input->bounds());
                    if (const double mean = means(y, x) + offset; gaps(y, x) == 0 && sigma > 0) {
                        means(y, x) += static_cast<float>(share * (moments.magnitudeBehind(mean, sigma) - mean));
                    }
                }
            }
        });
    }
}

} // namespace patchlab
