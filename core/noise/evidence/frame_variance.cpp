#include "core/noise/evidence/frame_variance.h"

#include "core/image/sampling.h"
#include "core/noise/evidence/blocks.h"
#include "core/noise/transform/stabiliser.h"

namespace patchlab {

double quietVariance(const NoiseModel& model, const NoiseSubject& subject, Region region, const Image& frame,
                     const Image* other) {
    const ChannelGroup group = noisyGroups(model).front();
    const Stabiliser stabiliser(group, group.of(model.channels), group.of(subject.levels()));
    const auto planeOf = [&](const Image& whole) {
        const Image part = subject.split(whole.cropped(region));
        return stabiliser.evenedOut(part, part.bounds()).front();
    };
    const Grid plane = planeOf(frame);
    if (other != nullptr) {
        asMat(plane) -= asMat(planeOf(*other));
    }
    std::vector<PatchAt> patches;
    for (const Region& tile : tilesOf({0, 0, plane.columns(), plane.rows()}, blockSide)) {
        patches.push_back({plane.row(tile.y) + tile.x, plane.stride()});
    }
    std::vector<Block> blocks = measureBlocks(patches);
    std::erase_if(blocks, [](const Block& block) { return block.energyIn({}) == 0; });
    constexpr std::size_t fewestBlocks = 48;
    constexpr double quietShare = 0.4;
    return blocks.size() < fewestBlocks ? NAN : quietEnergy(blocks, {3, 5}, quietShare);
}

Region middleOf(const Image& image, int block, int blocks) {
    constexpr int enough = 256;
    const int height = image.height() / blocks;
    const cv::Size size(std::min(enough, image.width()), std::min(enough, height));
    return {(image.width() - size.width) / 4 * 2, block * height + (height - size.height) / 4 * 2, size.width,
            size.height};
}

bool differPlainly(double one, double other) {
    constexpr double sameVariance = 1.4;
    return one > sameVariance * other || other > sameVariance * one;
}

} // namespace patchlab
