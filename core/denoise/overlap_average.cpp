#include "core/denoise/overlap_average.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

namespace patchlab {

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
    for (int plane = 0; plane < planes; ++plane) {
        cv::divide(asMat(values[plane]), asMat(weights[plane]), asMat(values[plane]));
    }
    return values;
}

} // namespace patchlab
