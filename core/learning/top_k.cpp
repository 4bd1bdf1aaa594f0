#include "core/kernels/grid_eigen.h"
#include "core/learning/batches.h"
#include "core/sparse/block_coder.h"

namespace patchlab {
namespace {

/// What Adam keeps of the slopes of a matrix with one row for each atom (Kingma and Ba 2015).
struct AdamState {
    static constexpr float meanMemory = 0.9F;
    static constexpr float squareMemory = 0.99F;

    AdamState(int rows, int columns) : slope(RowMajorMatrix::Zero(rows, columns)), mean(slope), square(slope) {}

    void descend(int row, float rate, Grid& weights) {
        constexpr float tiny = 1e-8F;
        mean.row(row) += (1 - meanMemory) * (slope.row(row) - mean.row(row));
        square.row(row) += (1 - squareMemory) * (slope.row(row).cwiseAbs2() - square.row(row));
        asMatrix(weights).row(row).array() +=
            rate * mean.row(row).array() * (square.row(row).array() + tiny * tiny).rsqrt();
        slope.row(row).setZero();
    }

    RowMajorMatrix slope; ///< Downhill.
    RowMajorMatrix mean;
    RowMajorMatrix square;
};

/// The code is the S entries of Wy that are largest in size, and W and Ψ descend on ‖y − Ψx‖². W starts as Ψᵀ.
class TopKLearner {
public:
    TopKLearner(const SignalSource& source, const Dictionary& start)
        : source_(source), fixed_(source.meanFree() ? 1 : 0), encoder_(pack(start, fixed_, false)),
          ofEncoder_(encoder_.atoms.rows(), source.dimension()), ofDecoder_(ofEncoder_) {}

    Iterate advance(const Iterate& current, const Progress& progress) {
        Grid decoder = pack(current.dictionary, fixed_, false).atoms;
        for (const AtomChange& restarted : current.changes) {
            asMatrix(encoder_.atoms).row(restarted.place - fixed_) = asMatrix(decoder).row(restarted.place - fixed_);
        }
        repack(encoder_);
        Eigen::ArrayXd use = Eigen::ArrayXd::Zero(decoder.rows());
        forEachBatch(
            source_, current, current.sparsity, [&](CodedBlock& coded) { code(coded, decoder); },
            [&](std::span<const CodedBlock> batch) { descend(batch, decoder, use); }, progress);
        return withLearnedAtoms(current, asMatrix(decoder).transpose().cast<double>(), use);
    }

private:
    /// Leaves the residuals r in the block's `weights`, and ⟨ψ, r⟩ in the code's `correlations`.
    void code(CodedBlock& coded, const Grid& decoder) const {
        auto& [block, codes] = coded;
        Grid activations(blockSize, decoder.rows());
        codingKernels().multiply(block.vectors, block.count, encoder_.columns, activations);
        codingKernels().choose(activations, block.count, codes);
        codes.coefficients = codes.correlations;
        block.weights = residualsOf(block, codes, decoder);
        for (int n = 0; n < block.count; ++n) {
            for (int step = 0; step < codes.steps[n]; ++step) {
                codes.correlations.row(step)[n] =
                    asMatrix(decoder).row(codes.atom(step, n)).dot(asMatrix(block.weights).row(n));
            }
        }
    }

    /// In units of an atom's usual entry. It falls with the root of the steps, so that the atoms come to rest.
    [[nodiscard]] float rate() const {
        constexpr double first = 0.1;
        constexpr double steadySteps = 100;
        const double unbiased =
            std::sqrt(1 - std::pow(AdamState::squareMemory, steps_)) / (1 - std::pow(AdamState::meanMemory, steps_));
        return static_cast<float>(first * unbiased / std::sqrt(source_.dimension() * (1 + steps_ / steadySteps)));
    }

    void descend(std::span<const CodedBlock> batch, Grid& decoder, Eigen::ArrayXd& use) {
        double energy = 0;
        for (const auto& [block, codes] : batch) {
            energy += Eigen::ArrayXf::Map(block.energies.data(), block.count).cast<double>().sum();
        }
        if (!std::isnormal(static_cast<float>(1 / energy))) {
            return;
        }
        ++steps_;
        const auto weight = static_cast<float>(1 / energy);
        const float length = rate();
        const int together = std::max(32, decoder.rows() / 16);
        parallelFor(divideRoundingUp(decoder.rows(), together), {}, [&](int part) {
            for (const auto& [block, codes] : batch) {
                for (int n = 0; n < block.count; ++n) {
                    for (int step = 0; step < codes.steps[n]; ++step) {
                        if (const int k = codes.atom(step, n); k >= part * together && k < (part + 1) * together) {
                            const float x = codes.coefficients.row(step)[n];
                            use[k] += x != 0 ? 1 : 0;
                            ofDecoder_.slope.row(k) += weight * x * asMatrix(block.weights).row(n);
                            ofEncoder_.slope.row(k) +=
                                weight * codes.correlations.row(step)[n] * asMatrix(block.vectors).row(n);
                        }
                    }
                }
            }
            for (int k = part * together; k < std::min(decoder.rows(), (part + 1) * together); ++k) {
                auto atom = asMatrix(decoder).row(k);
                ofDecoder_.slope.row(k) -= ofDecoder_.slope.row(k).dot(atom) * atom; // Its length stays.
                ofDecoder_.descend(k, length, decoder);
                ofEncoder_.descend(k, length, encoder_.atoms);
                atom.array() -= fixed_ > 0 ? atom.mean() : 0;
                atom.normalize();
            }
        });
        repack(encoder_);
    }

    const SignalSource& source_;
    int fixed_;
    PackedDictionary encoder_;
    AdamState ofEncoder_;
    AdamState ofDecoder_;
    int steps_ = 0;
};

} // namespace

LearningStep topKStep(const SignalSource& source, const Dictionary& start, const LearningOptions& /*options*/) {
    return std::bind_front(&TopKLearner::advance, std::make_shared<TopKLearner>(source, start));
}

} // namespace patchlab
