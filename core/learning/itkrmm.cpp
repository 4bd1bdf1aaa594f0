#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/masked_coder.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// For each atom, over the signals that chose it: Σ sign(c)·a + |c|·ψ, with ψ masked and normalised, and Σ of the
/// masks.
std::array<RowMajorMatrix, 2> maskedSums(const SignalSource& source, const Iterate& current,
                                         const PackedDictionary& packed, int chunk) {
    const RowMajorMatrix zeros = RowMajorMatrix::Zero(packed.atoms.rows(), source.dimension());
    std::array sums{zeros, zeros};
    MaskedCoder coder(packed, current.sparsity, source.meanFree());
    source.forEachBlock(current.iteration, chunk, [&](const SignalBlock& block) {
        coder.threshold(block);
        for (int n = 0; n < block.count; ++n) {
            const auto mask = asMatrix(block.weights).row(n);
            for (int step = 0; step < current.sparsity; ++step) {
                const int k = coder.codes().atom(step, n);
                if (const float c = coder.codes().correlations.row(step)[n]; c != 0 && block.energies[n] > 0) {
                    sums[0].row(k) += std::copysign(1.0F, c) * asMatrix(coder.residuals()).row(n) +
                                      std::abs(c) * coder.codes().coefficients.row(step)[n] *
                                          asMatrix(packed.atoms).row(k).cwiseProduct(mask);
                    sums[1].row(k) += mask;
                }
            }
        }
    });
    return sums;
}

} // namespace

LearningStep itkrmmStep(const SignalSource& source, const Dictionary& /*start*/, const LearningOptions& /*options*/) {
    return [&source](const Iterate& current, const Progress& progress) {
        const PackedDictionary packed = pack(current.dictionary, source.meanFree() ? 1 : 0);
        Eigen::MatrixXd values = Eigen::MatrixXd::Zero(source.dimension(), packed.atoms.rows());
        Eigen::MatrixXd counts = values;
        parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
            return [&, sums = maskedSums(source, current, packed, chunk)] {
                values += sums[0].transpose().cast<double>();
                counts += sums[1].transpose().cast<double>();
            };
        });
        return withLearnedAtoms(current, values.cwiseQuotient(counts.cwiseMax(1)));
    };
}

} // namespace patchlab
