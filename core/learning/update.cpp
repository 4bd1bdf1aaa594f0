#include "core/learning/update.h"

#include "core/image/signal_source.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

#include <numbers>

namespace patchlab {
namespace {

struct UpdateSums {
    Eigen::VectorXd residuals;
    double weight = 0;
    std::int64_t choosers = 0;
    std::vector<UpdateTerm> terms;

    void keepLargest(std::size_t count) {
        std::ranges::stable_sort(terms, std::greater{},
                                 [](const UpdateTerm& term) { return std::abs(term.correlation); });
        terms.resize(std::min(terms.size(), count));
    }
};

UpdateSums updateSums(const SignalSource& source, const Iterate& current, const PackedDictionary& packed, int row,
                      int chunk) {
    UpdateSums sums{Eigen::VectorXd::Zero(source.dimension())};
    BlockCoder coder(packed, current.sparsity);
    std::int64_t first = chunk * SignalSource::chunkSize;
    source.forEachBlock(current.iteration, chunk, [&](const SignalBlock& block) {
        const SparseCodes& codes = coder.threshold(block);
        for (int n = 0; n < block.count; ++n) {
            float correlation = 0;
            for (int step = 0; step < codes.steps[n]; ++step) {
                correlation += codes.atom(step, n) == row ? codes.correlations.row(step)[n] : 0;
            }
            if (correlation == 0) {
                continue;
            }
            const Eigen::VectorXf signal = asMatrix(block.vectors).row(n);
            Eigen::VectorXf residual = signal;
            for (int step = 0; step < codes.steps[n]; ++step) {
                residual -=
                    codes.coefficients.row(step)[n] * asMatrix(packed.atoms).row(codes.atom(step, n)).transpose();
            }
            sums.residuals += std::copysign(1.0, correlation) * residual.cast<double>();
            sums.weight += std::abs(correlation);
            ++sums.choosers;
            sums.terms.push_back(
                {first + n, correlation, {signal.begin(), signal.end()}, {residual.begin(), residual.end()}});
        }
        first += block.count;
    });
    return sums;
}

} // namespace

AtomUpdate explainUpdate(const SignalSource& source, const Iterate& current, int atom, int examples,
                         const Progress& progress) {
    const int fixed = source.meanFree() ? 1 : 0;
    requireInRange("the atom", atom, 0, current.dictionary.atomCount() - 1);
    if (atom < fixed) {
        throw Error("the constant atom stands for the mean, and is never updated");
    }
    if (source.masked()) {
        throw Error("with missing pixels, each pixel of an atom is averaged on its own, which this view does not show");
    }
    const PackedDictionary packed = pack(current.dictionary, fixed);
    UpdateSums total{Eigen::VectorXd::Zero(source.dimension())};
    parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
        UpdateSums part = updateSums(source, current, packed, atom - fixed, chunk);
        part.keepLargest(examples);
        return [&total, examples, sums = std::move(part)] {
            total.residuals += sums.residuals;
            total.weight += sums.weight;
            total.choosers += sums.choosers;
            total.terms.insert(total.terms.end(), sums.terms.begin(), sums.terms.end());
            total.keepLargest(examples);
        };
    });
    const Eigen::VectorXd before = asMatrix(current.dictionary).col(atom).cast<double>();
    const Eigen::VectorXd sum = total.residuals + total.weight * before;
    const double length = total.choosers > 0 ? sum.norm() : 1;
    const auto floats = [](const Eigen::VectorXd& values) { return std::vector<float>(values.begin(), values.end()); };
    const double along = sum.dot(before);
    return {source.count(),
            total.choosers,
            std::move(total.terms),
            floats(total.residuals / length),
            floats(total.weight / length * before),
            floats(sum / length),
            floats(before),
            total.residuals.norm() / length,
            total.weight / length,
            std::atan2((sum - along * before).norm(), along) * 180 / std::numbers::pi};
}

} // namespace patchlab
