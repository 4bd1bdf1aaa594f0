#include "core/kernels/grid_eigen.h"
#include "core/kernels/groups.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace patchlab {
namespace plain {
namespace {

void match(const Grid& plane, int patchSize, const SearchWindow& window, std::span<std::ptrdiff_t> members) {
    const auto reference = patchOf(plane, window.reference, patchSize);
    const auto [referenceY, referenceX] = std::div(window.reference - window.first, plane.stride());
    const RowMajorMatrix counts =
        RowMajorMatrix::NullaryExpr(patchSize, patchSize, [&](Eigen::Index y, Eigen::Index x) {
            const int sampledCount = isSampled(static_cast<int>(x), static_cast<int>(y)) ? samplingPeriod : 0;
            return static_cast<float>(window.sampled ? sampledCount : 1);
        });
    std::vector<std::pair<float, std::ptrdiff_t>> candidates;
    for (int y = 0; y < window.height; ++y) {
        for (int x = 0; x < window.width; ++x) {
            const std::ptrdiff_t offset = window.first + y * plane.stride() + x;
            const auto apart = static_cast<float>(std::hypot(x - referenceX, y - referenceY));
            const float distance =
                (patchOf(plane, offset, patchSize) - reference).cwiseAbs2().cwiseProduct(counts).sum() +
                window.pull * apart;
            candidates.emplace_back(offset == window.reference ? -1 : distance, offset);
        }
    }
    std::ranges::nth_element(candidates, candidates.begin() + std::ssize(members));
    std::ranges::transform(std::span(candidates).first(members.size()), members.begin(),
                           [](const auto& candidate) { return candidate.second; });
    std::ranges::sort(members);
}

void cutGroup(const Grid& plane, int patchSize, std::span<const std::ptrdiff_t> members, Grid& group) {
    for (int n = 0; n < std::ssize(members); ++n) {
        Eigen::Map<RowMajorMatrix>(group.row(n), patchSize, patchSize) = patchOf(plane, members[n], patchSize);
    }
    const Eigen::RowVectorXf mean = asMatrix(group).colwise().mean();
    asMatrix(group).rowwise() -= mean;
}

void transpose(const Grid& matrix, Grid& transposed) {
    asMatrix(transposed) = asMatrix(matrix).transpose();
}

void invertGram(const Grid& group, const Grid& transposed, float ridge, Grid& noiseShare) {
    Eigen::MatrixXf gram = asMatrix(group) * asMatrix(transposed);
    gram.diagonal().array() += std::max(ridge, smallestRelativeRidge * gram.diagonal().maxCoeff());
    Eigen::MatrixXf inverse = Eigen::MatrixXf::Identity(gram.rows(), gram.cols());
    gram.llt().solveInPlace(inverse);
    asMatrix(noiseShare) = ridge * inverse;
}

void columnEnergies(const Grid& matrix, Grid& energies) {
    asMatrix(energies) = asMatrix(matrix).colwise().squaredNorm();
}

} // namespace
} // namespace plain

const GroupKernels& plainGroupKernels() {
    static constexpr GroupKernels kernels{plain::match, plain::cutGroup, plain::transpose, plain::invertGram,
                                          plain::columnEnergies};
    return kernels;
}

} // namespace patchlab
