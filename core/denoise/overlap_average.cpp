#include "core/denoise/overlap_average.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

namespace patchlab {

void spreadOverPatches(Grid& atCorners, int patchSize) {
    filterKernels().sumSquares(atCorners, patchSize);
}

std::vector<Grid> averageOverlaps(cv::Size size, int planes, int pieces, const Progress& progress,
                                  const std::function<std::vector<PatchSums>(int)>& work) {
    std::vector<Grid> values(planes);
    std::vector<Grid> weights(planes);
    parallelFor(2 * planes, progress.silent(), [&](int index) {
        (index < planes ? values : weights)[index % planes] = Grid(size.height, size.width);
    });
    parallelReduce(pieces, progress, [&](int piece) -> Merge {
        return [&, parts = work(piece)] {
            for (int plane = 0; plane < planes; ++plane) {
                asMat(values[plane])(parts[plane].area) += asMat(parts[plane].values);
                asMat(weights[plane])(parts[plane].area) += asMat(parts[plane].weights);
            }
        };
    });
    forEachSlab(size.height, progress, [&](cv::Range slab) {
        for (int plane = 0; plane < planes; ++plane) {
            const cv::Mat1f part = asMat(values[plane]).rowRange(slab);
            cv::divide(part, asMat(weights[plane]).rowRange(slab), part);
        }
    });
    return values;
}

} // namespace patchlab
