#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Unlike the other learners, K-SVD keeps its signals' residuals, since each atom's update changes them for the next.
class Ksvd {
public:
    explicit Ksvd(const SignalSource& source) : source_(source) {}

    Iterate advance(const Iterate& current, const Progress& progress) {
        constexpr std::int64_t maxValues = 1 << 26; // More signals are taken in rounds.
        const std::int64_t rounds = divideRoundingUp(source_.count() * source_.dimension(), maxValues);
        Iterate next = current;
        Eigen::ArrayXd use = Eigen::ArrayXd::Zero(current.dictionary.atomCount());
        for (std::int64_t round = 0; round < rounds; ++round) {
            const PackedDictionary packed = pack(next.dictionary, source_.meanFree() ? 1 : 0);
            code(current, packed, source_.count() * round / rounds, source_.count() * (round + 1) / rounds,
                 progress.step(round, rounds));
            Eigen::MatrixXd atoms(source_.dimension(), packed.atoms.rows());
            for (int k = 0; k < atoms.cols(); ++k) {
                atoms.col(k) = update(asMatrix(packed.atoms).row(k), uses_[k], progress.silent()).cast<double>();
                use[k] += static_cast<double>(uses_[k].size());
            }
            next = withLearnedAtoms(next, atoms, use);
        }
        next.iteration = current.iteration + 1;
        return next;
    }

private:
    struct Use {
        int signal = 0;
        float coefficient = 0;
    };

    void code(const Iterate& current, const PackedDictionary& packed, std::int64_t begin, std::int64_t end,
              const Progress& progress) {
        residuals_.resize(end - begin, source_.dimension());
        uses_.resize(packed.atoms.rows());
        std::ranges::for_each(uses_, &std::vector<Use>::clear);
        const auto chunks = static_cast<int>(divideRoundingUp(end - begin, SignalSource::chunkSize));
        parallelReduce(chunks, progress, [&](int chunk) -> Merge {
            std::vector<std::pair<int, Use>> found;
            BlockCoder coder(packed, current.sparsity);
            auto signal = static_cast<int>(chunk * SignalSource::chunkSize);
            source_.forEachBlock(current.iteration, begin + signal,
                                 std::min(end, begin + signal + SignalSource::chunkSize), [&](SignalBlock& block) {
                                     const SparseCodes& codes = coder.pursue(block);
                                     const Grid left = residualsOf(block, codes, packed.atoms);
                                     for (int n = 0; n < block.count; ++n, ++signal) {
                                         residuals_.row(signal) = asMatrix(left).row(n);
                                         for (int step = 0; step < codes.steps[n]; ++step) {
                                             found.emplace_back(codes.atom(step, n),
                                                                Use{signal, codes.coefficients.row(step)[n]});
                                         }
                                     }
                                 });
            return [this, found = std::move(found)] {
                for (const auto& [atom, use] : found) {
                    uses_[atom].push_back(use);
                }
            };
        });
    }

    /// The rows lie scattered over far more than the cache, so each is asked for some time before it is needed.
    template <typename Visit>
    void forEachResidual(std::span<const Use> uses, const Visit& visit) {
        constexpr std::size_t lead = 12;
        constexpr int floatsPerLine = 16;
        for (std::size_t i = 0; i < uses.size(); ++i) {
            const float* coming = &residuals_(uses[std::min(i + lead, uses.size() - 1)].signal, 0);
            for (int column = 0; column < residuals_.cols(); column += floatsPerLine) {
                __builtin_prefetch(coming + column);
            }
            visit(Eigen::RowVectorXf::Map(&residuals_(uses[i].signal, 0), residuals_.cols()), uses[i].coefficient);
        }
    }

    /// With E the residuals plus the atom's own part, and g its coefficients: ψ = Eg/‖Eg‖, then g = Eᵀψ.
    Eigen::RowVectorXf update(const Eigen::RowVectorXf& old, std::span<const Use> uses, const Progress& progress) {
        constexpr std::size_t pieceSize = 1024;
        const auto pieces = static_cast<int>(divideRoundingUp(uses.size(), pieceSize));
        const auto piece = [&](int index) {
            return uses.subspan(index * pieceSize, std::min(pieceSize, uses.size() - index * pieceSize));
        };
        Eigen::RowVectorXd total = Eigen::RowVectorXd::Zero(old.size());
        parallelReduce(pieces, progress, [&](int index) -> Merge {
            Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(old.size());
            float energy = 0;
            forEachResidual(piece(index), [&](const auto& residual, float g) {
                sum += g * residual;
                energy += g * g;
            });
            sum += energy * old;
            return [&total, sum] { total += sum.cast<double>(); };
        });
        Eigen::RowVectorXf atom = total.norm() > 0 ? Eigen::RowVectorXf(total.normalized().cast<float>()) : old;
        const float overlap = atom.dot(old);
        parallelFor(pieces, progress, [&](int index) {
            forEachResidual(piece(index), [&](auto residual, float g) {
                const float refitted = residual.dot(atom) + g * overlap;
                residual += g * old - refitted * atom;
            });
        });
        return atom;
    }

    const SignalSource& source_;
    RowMajorMatrix residuals_;
    std::vector<std::vector<Use>> uses_; ///< By atom.
};

} // namespace

LearningStep ksvdStep(const SignalSource& source, const Dictionary& /*start*/, const LearningOptions& /*options*/) {
    return std::bind_front(&Ksvd::advance, std::make_shared<Ksvd>(source));
}

} // namespace patchlab
