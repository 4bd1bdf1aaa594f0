#include "core/learning/evidence.h"

#include "core/kernels/grid_eigen.h"
#include "core/learning/adaptivity.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// Sums over some signals.
struct Tally {
    Tally(int dimension, int atoms, int candidates)
        : means(Eigen::MatrixXd::Zero(dimension, atoms)), scores(Eigen::ArrayXd::Zero(atoms)),
          candidateSums(Eigen::MatrixXd::Zero(dimension, candidates)),
          candidateScores(Eigen::ArrayXd::Zero(candidates)) {}

    void add(const Tally& other) {
        means += other.means;
        scores += other.scores;
        candidateSums += other.candidateSums;
        candidateScores += other.candidateScores;
        significantAtoms += other.significantAtoms;
        signals += other.signals;
    }

    Eigen::MatrixXd means;
    Eigen::ArrayXd scores;
    Eigen::MatrixXd candidateSums;
    Eigen::ArrayXd candidateScores;
    double significantAtoms = 0;
    double signals = 0;
};

class EvidencePass {
public:
    EvidencePass(const SignalSource& source, const Iterate& current, const LearningOptions& options)
        : source_(source), current_(current), adaptive_(options.adaptive),
          dictionary_(pack(current.dictionary, source.meanFree() ? 1 : 0)),
          batches_(options.replace || options.adaptive ? logDimension(source.dimension()) : 0),
          candidates_(source.dimension(), batches_) {
        for (int i = 0; i < batches_; ++i) {
            const Random random(options.seed, Stream::Candidates, current.iteration, i);
            asMatrix(candidates_).col(i) = randomAtom(source.dimension(), source.meanFree(), random).cast<float>();
        }
        // Each bound is a multiple of ‖a‖²/d that a chance correlation is unlikely to exceed.
        const double d = source.dimension();
        const auto count = static_cast<double>(source.count());
        atomBound_ = 2 * std::log(std::max(1.0, 2 * count / observationsPerAtom(source.dimension())));
        candidateBound_ = 2 * std::log(std::max(1.0, 2 * count / std::max(1, batches_) / d));
        sparsityBound_ = 2 * std::log(4.0 * dictionary_.atoms.rows());
    }

    Evidence run(const Progress& progress) {
        Tally total(source_.dimension(), dictionary_.atoms.rows(), batches_);
        const int batches = std::max(1, batches_);
        for (int batch = 0; batch < batches; ++batch) {
            const std::int64_t begin = source_.count() * batch / batches;
            const std::int64_t size = source_.count() * (batch + 1) / batches - begin;
            // Each chunk's sums are as large as the dictionary, so many atoms need long chunks to pay for them.
            const auto chunks = static_cast<int>(
                divideRoundingUp(size, std::max(SignalSource::chunkSize,
                                                std::min<std::int64_t>(2 * dictionary_.atoms.rows(), size / 8))));
            total.candidateSums.setZero();
            total.candidateScores.setZero();
            parallelReduce(chunks, progress.step(batch, batches), [&](int chunk) -> Merge {
                return [&total, tally = tallyOf(begin + size * chunk / chunks, begin + size * (chunk + 1) / chunks)] {
                    total.add(tally);
                };
            });
            for (int i = 0; i < batches_; ++i) {
                if (total.candidateSums.col(i).norm() > 0) {
                    asMatrix(candidates_).col(i) = total.candidateSums.col(i).normalized().cast<float>();
                }
            }
        }
        return {std::move(total.means), total.scores, asMatrix(candidates_).cast<double>(), total.candidateScores,
                total.significantAtoms / std::max(1.0, total.signals)};
    }

private:
    [[nodiscard]] Tally tallyOf(std::int64_t begin, std::int64_t end) const {
        const int atoms = dictionary_.atoms.rows();
        Tally tally(source_.dimension(), atoms, batches_);
        Grid sums(atoms, source_.dimension());
        Eigen::VectorXf weights = Eigen::VectorXf::Zero(atoms);
        BlockCoder coder(dictionary_, current_.sparsity);
        source_.forEachBlock(current_.iteration, begin, end, [&](SignalBlock& block) {
            const SparseCodes& codes = coder.threshold(block);
            codingKernels().sumResiduals(block, codes, dictionary_.atoms, sums,
                                         std::span(weights.data(), weights.size()));
            if (batches_ > 0) {
                tallyCandidates(block, tally);
                tallyAtoms(block, codes, tally);
            }
        });
        asMatrix(sums) += weights.asDiagonal() * asMatrix(dictionary_.atoms);
        tally.means = asMatrix(sums).transpose().cast<double>();
        return tally;
    }

    void tallyCandidates(const SignalBlock& residuals, Tally& tally) const {
        Grid overlaps(blockSize, batches_);
        codingKernels().multiply(residuals.vectors, residuals.count, candidates_, overlaps);
        for (int n = 0; n < residuals.count; ++n) {
            const auto residual = asMatrix(residuals.vectors).row(n);
            const double energy = residual.squaredNorm();
            if (energy > negligibleEnergy * residuals.energies[n]) {
                int best = 0;
                const double overlap = asMatrix(overlaps).row(n).cwiseAbs().maxCoeff(&best);
                tally.candidateSums.col(best) +=
                    std::copysign(1.0, overlaps.row(n)[best]) * residual.transpose().cast<double>();
                tally.candidateScores[best] +=
                    overlap * overlap >= candidateBound_ * energy / source_.dimension() ? 1 : 0;
            }
        }
    }

    void tallyAtoms(const SignalBlock& residuals, const SparseCodes& codes, Tally& tally) const {
        Grid strengths(blockSize, dictionary_.atoms.rows()); // x_k + ⟨ψ_k, a⟩.
        if (adaptive_) {
            codingKernels().multiply(residuals.vectors, residuals.count, dictionary_.columns, strengths);
        }
        for (int n = 0; n < residuals.count; ++n) {
            if (residuals.energies[n] == 0) {
                continue;
            }
            const double left = asMatrix(residuals.vectors).row(n).squaredNorm();
            const auto bound = [&](double multiple) {
                return static_cast<float>((multiple * left + residuals.energies[n] - left) / source_.dimension());
            };
            for (int step = 0; step < codes.steps[n]; ++step) {
                const float x = codes.coefficients.row(step)[n];
                tally.scores[codes.atom(step, n)] += !adaptive_ || x * x > bound(atomBound_) ? 1 : 0;
                strengths.row(n)[codes.atom(step, n)] += x;
            }
            if (adaptive_) {
                tally.significantAtoms +=
                    static_cast<double>((asMatrix(strengths).row(n).array().square() > bound(sparsityBound_)).count());
                ++tally.signals;
            }
        }
    }

    const SignalSource& source_;
    const Iterate& current_;
    bool adaptive_;
    PackedDictionary dictionary_;
    int batches_;
    Grid candidates_;
    double atomBound_ = 0;
    double candidateBound_ = 0;
    double sparsityBound_ = 0;
};

} // namespace

Evidence gatherEvidence(const SignalSource& source, const Iterate& current, const LearningOptions& options,
                        const Progress& progress) {
    return EvidencePass(source, current, options).run(progress);
}

} // namespace patchlab
