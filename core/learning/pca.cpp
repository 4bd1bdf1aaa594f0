#include "core/kernels/grid_eigen.h"
#include "core/kernels/groups.h"
#include "core/learning/learners.h"
#include "core/support/parallel.h"

#include <opencv2/core.hpp>

namespace patchlab {

LearningStep pcaStep(const SignalSource& source, const Dictionary& /*start*/, const LearningOptions& /*options*/) {
    return [&source](const Iterate& current, const Progress& progress) {
        const int d = source.dimension();
        Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(d, d);
        parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
            RowMajorMatrix sum = RowMajorMatrix::Zero(d, d);
            Grid transposed(d, blockSize);
            Grid product(d, d);
            source.forEachBlock(current.iteration, chunk, [&](SignalBlock& block) {
                asMatrix(block.vectors).bottomRows(blockSize - block.count).setZero();
                groupKernels().transpose(block.vectors, transposed);
                codingKernels().multiply(transposed, d, block.vectors, product);
                sum += asMatrix(product);
            });
            return [&scatter, sum = std::move(sum)] { scatter += sum.transpose().cast<double>(); };
        });
        // The constant atom is there already, so its direction goes last.
        scatter.array() -= source.meanFree() ? scatter.trace() / d : 0;
        cv::Mat1d variances;
        cv::Mat1d axes;
        cv::eigen(cv::Mat1d(d, d, scatter.data()), variances, axes);
        return withLearnedAtoms(
            current, Eigen::MatrixXd::Map(axes[0], d, current.dictionary.atomCount() - (source.meanFree() ? 1 : 0)));
    };
}

} // namespace patchlab
