#include "core/image/patch_shape.h"

#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/dictionary.h"
#include "core/support/error.h"

#include <utility>

namespace patchlab {

std::optional<PatchShape> shapeWith(std::size_t dimension) {
    for (const int depth : {1, PatchShape::colours, PatchShape::frames}) {
        const PatchShape shape{static_cast<int>(std::lround(std::sqrt(dimension / depth))), depth};
        if (shape.side >= minPatchSize && shape.side <= maxPatchSize && std::cmp_equal(shape.dimension(), dimension)) {
            return shape;
        }
    }
    return std::nullopt;
}

std::vector<Grid> planesOfDepth(const Image& image, const Region& region, int depth, const Progress& progress) {
    if (depth == 1) {
        return brightnessPlanes(image, region, progress);
    }
    std::vector<Grid> planes;
    const cv::Mat joined = asMat(planes.emplace_back(region.height, region.width * depth)).cv::Mat::reshape(depth);
    for (int index = 0; index < depth; ++index) {
        progress.throwIfStopped();
        cv::insertChannel(asMat(finitePlane(image, std::min(index, image.pictureChannels() - 1), region)), joined,
                          index);
    }
    return planes;
}

void requireDepth(const Image& image, int depth) {
    if (depth == PatchShape::colours && image.pictureChannels() < depth) {
        throw Error("colour atoms need a colour image");
    }
    if (depth == PatchShape::frames && image.pictureChannels() != depth) {
        throw Error("space-time atoms need five frames of a stack");
    }
}

void cutPatches(std::span<const PatchAt> patches, PatchShape shape, SignalBlock& block) {
    if (shape.depth == 1) {
        codingKernels().cutPatches(patches, shape.side, block);
        return;
    }
    const int width = shape.side * shape.depth;
    block.count = static_cast<int>(patches.size());
    for (int n = 0; n < block.count; ++n) {
        for (int y = 0; y < shape.side; ++y) {
            std::copy_n(patches[n].corner + y * patches[n].stride, width, block.vectors.row(n) + y * width);
        }
        auto values = asMatrix(block.vectors).row(n).array();
        block.means[n] = values[0] + (values - values[0]).mean(); // Exact for a flat patch.
        values -= block.means[n];
        block.energies[n] = values.square().sum();
    }
}

} // namespace patchlab
