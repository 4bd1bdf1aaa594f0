#include "core/kernels/grid_eigen.h"
#include "core/learning/batches.h"
#include "core/sparse/block_coder.h"

namespace patchlab {
namespace {

/// Keeps XXᵀ and XYᵀ of the LASSO's codes, in which old batches fade, and after each batch moves one atom after the
/// other to where it fits those best.
class OnlineLearner {
public:
    OnlineLearner(const SignalSource& source, const Dictionary& start, const LearningOptions& options)
        : source_(source), options_(options), fixed_(source.meanFree() ? 1 : 0),
          withCodes_(start.atomCount() - fixed_, start.atomCount() - fixed_),
          withSignals_(withCodes_.rows(), source.dimension()), penalty_(options.penalty.value_or(0) * source.scale()) {}

    Iterate advance(const Iterate& current, const Progress& progress) {
        PackedDictionary packed = pack(current.dictionary, fixed_);
        for (const AtomChange& restarted : current.changes) {
            asMatrix(withCodes_).row(restarted.place - fixed_).setZero();
            asMatrix(withCodes_).col(restarted.place - fixed_).setZero();
            asMatrix(withSignals_).row(restarted.place - fixed_).setZero();
        }
        if (penalty_ == 0) {
            penalty_ = firstPenalty(current, packed);
        }
        Eigen::ArrayXd use = Eigen::ArrayXd::Zero(packed.atoms.rows());
        const int steps = lassoSteps(current.dictionary);
        const auto code = [&](CodedBlock& coded) {
            coded.codes = BlockCoder(packed, steps).lasso(coded.block, static_cast<float>(penalty_), options_.positive);
        };
        const auto update = [&](std::span<const CodedBlock> batch) {
            remember(batch, use);
            steerPenalty(batch, current.sparsity);
            moveAtoms(packed.atoms);
            repack(packed);
        };
        forEachBatch(source_, current, steps, code, update, progress);
        Iterate next = withLearnedAtoms(current, asMatrix(packed.atoms).transpose().cast<double>(), use);
        next.penalty = penalty_ / source_.scale();
        return next;
    }

private:
    /// Half of the usual strongest correlation.
    [[nodiscard]] double firstPenalty(const Iterate& current, const PackedDictionary& packed) const {
        double sum = 0;
        const std::int64_t count = std::min<std::int64_t>(source_.count(), batchSizeFor(packed.atoms.rows()));
        BlockCoder coder(packed, 1);
        source_.forEachBlock(current.iteration, 0, count, [&](const SignalBlock& block) {
            sum += asMatrix(coder.threshold(block).correlations).leftCols(block.count).cwiseAbs().sum();
        });
        return sum / static_cast<double>(2 * count);
    }

    void remember(std::span<const CodedBlock> batch, Eigen::ArrayXd& use) {
        constexpr double forgetting =
            15; // The sums hold about the last fifteenth of all batches (Mairal et al., §3.4).
        const auto kept = static_cast<float>(std::pow(1 - 1.0 / ++batches_, forgetting));
        asMatrix(withCodes_) *= kept;
        asMatrix(withSignals_) *= kept;
        for (const auto& [block, codes] : batch) {
            for (int n = 0; n < block.count; ++n) {
                for (int step = 0; step < codes.steps[n]; ++step) {
                    const int atom = codes.atom(step, n);
                    const float x = codes.coefficients.row(step)[n];
                    ++use[atom];
                    asMatrix(withSignals_).row(atom) += x * asMatrix(block.vectors).row(n);
                    for (int other = 0; other < codes.steps[n]; ++other) {
                        withCodes_.row(atom)[codes.atom(other, n)] += x * codes.coefficients.row(other)[n];
                    }
                }
            }
        }
    }

    void steerPenalty(std::span<const CodedBlock> batch, int sparsity) {
        double signals = 0;
        double terms = 0;
        double energy = 0;
        for (const auto& [block, codes] : batch) {
            for (int n = 0; n < block.count; ++n) {
                signals += block.energies[n] > 0 ? 1 : 0;
                terms += codes.steps[n];
                energy += block.energies[n];
            }
        }
        if (!options_.penalty && signals > 0) {
            // Signals may need fewer atoms than are asked for. Below this share of their length, λ teaches nothing.
            constexpr double least = 1e-3;
            penalty_ = std::max(penalty_ * std::sqrt(std::clamp(terms / signals / sparsity, 0.5, 2.0)),
                                least * std::sqrt(energy / signals));
        }
    }

    /// ψ_k follows B_k − Σ A_kj·ψ_j over the other atoms. One product serves a block of atoms, which then only allow
    /// for each other's moves.
    void moveAtoms(Grid& atoms) const {
        constexpr int together = 12;
        Grid weights(together, atoms.rows());
        Grid fits(together, atoms.columns());
        RowMajorMatrix moves(together, atoms.columns());
        Eigen::RowVectorXf aim;
        for (int first = 0; first < atoms.rows(); first += together) {
            const int count = std::min(together, atoms.rows() - first);
            asMatrix(weights).topRows(count) = asMatrix(withCodes_).middleRows(first, count);
            codingKernels().multiply(weights, count, atoms, fits);
            for (int i = 0; i < count; ++i) {
                auto atom = asMatrix(atoms).row(first + i);
                aim = asMatrix(withSignals_).row(first + i) - asMatrix(fits).row(i) + weights.row(i)[first + i] * atom;
                for (int earlier = 0; earlier < i; ++earlier) {
                    aim -= weights.row(i)[first + earlier] * moves.row(earlier);
                }
                if (options_.positive && fixed_ == 0) {
                    aim = aim.cwiseMax(0);
                }
                const double length = aim.cast<double>().norm();
                aim = std::isnormal(static_cast<float>(length)) ? (aim / length).eval() : atom.eval();
                moves.row(i) = aim - atom;
                atom = aim;
            }
        }
    }

    const SignalSource& source_;
    const LearningOptions& options_;
    int fixed_;
    Grid withCodes_;
    Grid withSignals_;
    double penalty_;
    int batches_ = 0;
};

} // namespace

LearningStep onlineStep(const SignalSource& source, const Dictionary& start, const LearningOptions& options) {
    return std::bind_front(&OnlineLearner::advance, std::make_shared<OnlineLearner>(source, start, options));
}

} // namespace patchlab
