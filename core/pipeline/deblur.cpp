#include "core/pipeline/stages.h"

#include "core/image/gaps.h"
#include "core/image/overlays.h"
#include "core/sparse/block_coder.h"

namespace patchlab {
namespace {

/// The solver holds about twenty floats for each voxel of a tile with its margins, and this keeps them to 2 GB.
int tileSideFor(const Page& page) {
    constexpr double mostVoxels = 25e6;
    constexpr int least = 96;
    const Psf& psf = page.exposure.psf;
    const int depth = page.volume ? page.image->channels() + psf.depth() : 1;
    const int margins = 2 * deconvolvingReach(psf) + std::max(psf.width(), psf.height());
    return std::clamp(static_cast<int>(std::sqrt(mostVoxels / depth)) - margins, least, usualTileSide);
}

/// The tile's output gets the scene blurred again, with the share of the noise that is meant to stay. So the stages
/// above, and the audit, compare like with like. What sharpens it is added after them.
void deliver(const Tile& tile, const BlurredPart& part, const Region& kept, const Deblurred& found) {
    const StrengthMap& map = tile.options.strengthMap;
    const cv::Rect own = asRect(kept) - asRect(part.region).tl();
    const cv::Rect wanted = asRect(kept) & asRect(tile.sharpening->region);
    cv::Mat1f share(own.size(), static_cast<float>(removedShare(tile.options)));
    if (!map.empty()) {
        share = share.mul(cv::Mat1f(filteringLevels(map, asRect(kept))) / 255);
    }
    for (int i = 0; i < part.group.count; ++i) {
        const int channel = part.group.first + i;
        const cv::Mat1f noisy = asMat(*tile.input, channel)(asRect(kept));
        const cv::Mat1f reblurred = found.reblurred.slice(i)(own);
        const cv::Mat1b known = ~gapsOf(*tile.input, channel, kept);
        cv::Mat1f(noisy + share.mul(reblurred - noisy))
            .copyTo(asMat(*tile.output, channel)(asRect(kept) - asRect(tile.region).tl()), known);
        if (const cv::Rect inKept = wanted - asRect(kept).tl(); !wanted.empty()) {
            cv::Mat1f change = found.scene.slice(i)(own)(inKept)-reblurred(inKept);
            change = map.empty() ? change : cv::Mat1f(change.mul(cv::Mat1f(asMat(map)(wanted)) / 255));
            change.copyTo(asMat(tile.sharpening->change, channel)(wanted - asRect(tile.sharpening->region).tl()),
                          known(inKept));
        }
    }
}

} // namespace

/// The stages below denoise the picture as it is. From there on, the solver calls the filter for each of its levels.
void deblurStage(Tile& tile) {
    const Page& page = tile.page;
    if (page.psf.empty()) {
        passOn(tile);
        return;
    }
    DenoiseOptions thorough = tile.options; // Noise that stayed would be taken for detail, and amplified.
    thorough.strength = std::max(1.0, thorough.strength);
    thorough.keepGrain = 0;
    thorough.strengthMap = {};
    const Region wider = widened(tile.region, deblurReach(tile), tile.input->bounds());
    Image denoised = tile.input->cropped(wider, tile.progress);
    Tile first{page,       thorough,        tile.stagesLeft, tile.progress.part(0, 0.2),
               tile.input, tile.neighbours, &denoised,       wider};
    passOn(first);

    const MethodSetup setup{settingsOf(thorough.method), pack(page.dictionary), page.dictionary.patchSize()};
    const int channels = tile.input->pictureChannels();
    const std::vector<ChannelGroup> groups =
        page.volume ? std::vector{ChannelGroup{0, channels}} : channelGroups(channels, page.noise.model.colour);
    // Still frames would divide the noise by their root. This gains most of that, and loses little if they move.
    const auto frames =
        static_cast<double>(1 + tile.neighbours[timeSides].size() + tile.neighbours[timeSides + 1].size());
    forEachTile(tile, tileSideFor(page), tile.progress.part(0.2, 1), [&](const Region& kept, const Progress& progress) {
        const Region padded = widened(kept, deblurReach(tile), tile.input->bounds());
        const Image noisy = tile.input->cropped(padded);
        const Image pilot = denoised.cropped(asRegion(asRect(padded) - asRect(wider).tl()));
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const BlurredPart part{noisy,
                                   pilot,
                                   padded,
                                   tile.input->bounds(),
                                   groups[index],
                                   page.noise,
                                   page.filters,
                                   1 / std::cbrt(frames),
                                   thorough.strength};
            deliver(tile, part, kept, deblur(part, page.exposure, setup, progress.step(index, groups.size())));
        }
    });
}

int deblurReach(const Tile& tile) {
    return deconvolvingReach(tile.page.psf);
}

} // namespace patchlab
