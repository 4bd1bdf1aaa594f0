#include "core/denoise/overlap_average.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"
#include <opencv2/imgproc.hpp>

namespace patchlab {

cv::Mat1f spreadOverPatches(const Grid& atCorners, int patchSize) {
    const cv::Mat1f ones = cv::Mat1f::ones(patchSize, 1);
    cv::Mat1f spread;
    cv::sepFilter2D(asMat(atCorners), spread, -1, ones, ones, {patchSize - 1, patchSize - 1}, 0, cv::BORDER_CONSTANT);
    return spread;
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
    forEachBand(size.height, progress, [&](cv::Range band) {
        for (int plane = 0; plane < planes; ++plane) {
            const cv::Mat1f part = asMat(values[plane]).rowRange(band);
            cv::divide(part, asMat(weights[plane]).rowRange(band), part);
        }
    });
    return values;
}

} // namespace patchlab
