#include "core/kernels/filters.h"

#include "core/kernels/grid_eigen.h"

namespace patchlab {
namespace {

void plainConvolve(const Grid& plane, const EvenFilter& filter, int begin, int end, Grid& result) {
    const Eigen::MatrixXf quadrant = asMatrix(filter.down).transpose() * asMatrix(filter.across);
    const int radius = filter.down.columns() - 1;
    for (int y = begin; y < end; ++y) {
        for (int x = 0; x < plane.columns(); ++x) {
            float sum = 0;
            for (int down = -radius; down <= radius; ++down) {
                for (int across = -radius; across <= radius; ++across) {
                    sum += quadrant(std::abs(down), std::abs(across)) *
                           plane.row(mirrored(y + down, plane.rows()))[mirrored(x + across, plane.columns())];
                }
            }
            result.row(y)[x] = sum;
        }
    }
}

} // namespace

EvenFilter gaussianFilter(double deviation, int radius) {
    Grid taps(1, radius + 1);
    auto row = asMatrix(taps).array();
    row = (Eigen::RowVectorXf::LinSpaced(radius + 1, 0, static_cast<float>(radius)).array().square() /
           static_cast<float>(-2 * deviation * deviation))
              .exp();
    row /= 2 * row.sum() - 1;
    return {taps, taps};
}

const FilterKernels& plainFilterKernels() {
    static constexpr FilterKernels kernels{plainConvolve};
    return kernels;
}

} // namespace patchlab
