#include "core/learning/course.h"

#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"

namespace patchlab {
namespace {

/// The longest residuals in a sample of the signals, the longest first. Those of wild signals would teach nothing.
std::vector<Eigen::VectorXf> worstResiduals(const SignalSource& source, const Iterate& current, std::size_t count,
                                            const Progress& progress) {
    const PackedDictionary packed = pack(current.dictionary, source.meanFree() ? 1 : 0);
    const std::int64_t blocks = divideRoundingUp<std::int64_t>(source.count(), blockSize);
    const auto sampled = static_cast<int>(std::min<std::int64_t>(blocks, 20 + static_cast<std::int64_t>(count) / 12));
    std::vector<std::pair<float, Eigen::VectorXf>> worst;
    parallelReduce(sampled, progress, [&](int index) -> Merge {
        SignalBlock block(source.dimension());
        const std::int64_t first = (index * blocks / sampled + current.iteration) % blocks * blockSize;
        source.fill(current.iteration, first,
                    static_cast<int>(std::min<std::int64_t>(blockSize, source.count() - first)), block);
        block.vectors = residualsOf(block, BlockCoder(packed, current.sparsity).pursue(block), packed.atoms);
        return [&worst, &source, count, block = std::move(block)] {
            for (int n = 0; n < block.count; ++n) {
                const auto residual = asMatrix(block.vectors).row(n);
                if (const float energy = residual.squaredNorm();
                    energy > negligibleEnergy * block.energies[n] && block.energies[n] < source.mostEnergy()) {
                    worst.emplace_back(energy, residual);
                }
            }
            std::ranges::stable_sort(worst, std::greater{}, &decltype(worst)::value_type::first);
            worst.resize(std::min(worst.size(), count));
        };
    });
    std::vector<Eigen::VectorXf> residuals;
    std::ranges::transform(worst, std::back_inserter(residuals), &decltype(worst)::value_type::second);
    return residuals;
}

} // namespace

Course::Course(const SignalSource& source, const Dictionary& start, const LearningOptions& options)
    : source_(source), options_(options), current_{start, 0, options.sparsity, source.count()} {
    options_.redraw = options.redraw && (source.meanFree() || !isSturdy(options));
    step_ = (source.masked() ? itkrmmStep : learnerOf(options.learner).makeStep)(source, start, options_);
}

std::vector<int> Course::deadAtoms() {
    constexpr std::int64_t expectedUses = 10;
    const LearnerKind kind = learnerOf(options_.learner).kind;
    if (kind == LearnerKind::Shifts || !isSturdy(options_) || (source_.meanFree() && kind != LearnerKind::Batches)) {
        return {};
    }
    passedOver_.resize(current_.dictionary.atomCount());
    std::vector<std::int64_t> longer(passedOver_.size());
    std::vector<int> dead;
    for (const int atom : current_.unused) {
        longer[atom] = passedOver_[atom] + current_.patches;
        if (longer[atom] * current_.sparsity >= expectedUses * std::ssize(longer)) {
            dead.push_back(atom);
            longer[atom] = 0;
        }
    }
    passedOver_ = std::move(longer);
    return dead;
}

void Course::advance(const Progress& progress) {
    if (options_.refine > 0 && current_.iteration == plannedIterations(options_) - options_.refine) {
        step_ = modStep(source_, current_.dictionary, options_);
    }
    Iterate from = current_;
    from.changes.clear();
    from.patches = source_.count();
    if (const std::vector<int> dead = deadAtoms(); !dead.empty()) {
        Eigen::MatrixXd atoms = asMatrix(from.dictionary).cast<double>();
        auto atom = dead.begin();
        for (const Eigen::VectorXf& residual : worstResiduals(source_, from, dead.size(), progress.silent())) {
            const bool positive = options_.positive && !source_.meanFree();
            if (const Eigen::VectorXf fresh = positive ? residual.cwiseMax(0).eval() : residual; fresh.norm() > 0) {
                atoms.col(*atom) = fresh.cast<double>().normalized();
                from.changes.push_back({AtomChange::Kind::Added, from.places.empty() ? *atom : from.places[*atom]});
                ++atom;
            }
        }
        from.dictionary = toDictionary(atoms);
    }
    current_ = step_(from, progress);
    current_.changes.insert(current_.changes.begin(), from.changes.begin(), from.changes.end());
}

} // namespace patchlab
