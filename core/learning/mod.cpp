#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"

#include <opencv2/core.hpp>

namespace patchlab {
namespace {

/// XYᵀ and XXᵀ over some signals.
struct CodeProducts {
    RowMajorMatrix withSignals;
    RowMajorMatrix withCodes;
};

CodeProducts codeProducts(const SignalSource& source, const Iterate& current, const PackedDictionary& packed,
                          int chunk) {
    const int atoms = packed.atoms.rows();
    CodeProducts sums{RowMajorMatrix::Zero(atoms, source.dimension()), RowMajorMatrix::Zero(atoms, atoms)};
    BlockCoder coder(packed, current.sparsity);
    source.forEachBlock(current.iteration, chunk, [&](SignalBlock& block) {
        const SparseCodes& codes = coder.pursue(block);
        for (int n = 0; n < block.count; ++n) {
            for (int step = 0; step < codes.steps[n]; ++step) {
                const float x = codes.coefficients.row(step)[n];
                sums.withSignals.row(codes.atom(step, n)) += x * asMatrix(block.vectors).row(n);
                for (int other = 0; other < codes.steps[n]; ++other) {
                    sums.withCodes(codes.atom(step, n), codes.atom(other, n)) += x * codes.coefficients.row(other)[n];
                }
            }
        }
    });
    return sums;
}

} // namespace

LearningStep modStep(const SignalSource& source, const Dictionary& /*start*/, const LearningOptions& /*options*/) {
    return [&source](const Iterate& current, const Progress& progress) {
        const PackedDictionary packed = pack(current.dictionary, source.meanFree() ? 1 : 0);
        const int atoms = packed.atoms.rows();
        Eigen::MatrixXd yx = Eigen::MatrixXd::Zero(source.dimension(), atoms);
        Eigen::MatrixXd xx = Eigen::MatrixXd::Zero(atoms, atoms);
        parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
            return [&, sums = codeProducts(source, current, packed, chunk)] {
                yx += sums.withSignals.transpose().cast<double>();
                xx += sums.withCodes.transpose().cast<double>();
            };
        });
        // Ψ = (YXᵀ + λΨ)(XXᵀ + λI)⁻¹. The ridge pulls towards the old atoms, so that an unused one stays.
        constexpr double relativeRidge = 1e-6;
        const double ridge = relativeRidge * xx.diagonal().mean();
        yx += ridge * asMatrix(packed.columns).cast<double>();
        xx.diagonal().array() += ridge;
        const cv::Mat1d solution(atoms, source.dimension(), yx.data());
        cv::solve(cv::Mat1d(atoms, atoms, xx.data()), solution.clone(), solution, cv::DECOMP_CHOLESKY);
        return withLearnedAtoms(current, yx);
    };
}

} // namespace patchlab
