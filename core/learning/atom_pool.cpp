#include "core/learning/atom_pool.h"

#include "core/learning/adaptivity.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"

#include <algorithm>

namespace patchlab {
namespace {

/// Two atoms that overlap by more than this count as the same.
constexpr double largestCoherence = 0.7;

} // namespace

AtomPool::AtomPool(const Dictionary& start, bool meanFree, const LearningOptions& options)
    : options_(options), dimension_(start.dimension()), memory_(logDimension(dimension_)) {
    if (meanFree) {
        constant_ = asMatrix(start).col(0).cast<double>();
    }
    for (int k = meanFree ? 1 : 0; k < start.atomCount(); ++k) {
        atoms_.push_back({asMatrix(start).col(k).cast<double>(), k});
    }
}

Iterate AtomPool::advance(const Iterate& current, const Evidence& evidence) {
    const int iteration = current.iteration + 1;
    int sparsity = current.sparsity;
    for (std::size_t k = 0; !current.changes.empty() && k < atoms_.size(); ++k) { // Some have started again.
        atoms_[k].values =
            asMatrix(current.dictionary).col(static_cast<Eigen::Index>(k) + (constant_ ? 1 : 0)).cast<double>();
    }
    update(evidence, current.iteration);
    if (options_.adaptive && iteration >= memory_) {
        adaptSize(iteration);
        const auto suggested = static_cast<int>(std::lround(evidence.sparsity));
        sparsity = std::clamp(suggested, sparsity - 1, sparsity + 1);
        sparsity = std::clamp(sparsity, 1, std::min(static_cast<int>(atoms_.size()), dimension_ - 1));
    } else if (options_.replace && !options_.adaptive) {
        replaceWasted();
    }
    Iterate next = snapshot();
    next.iteration = iteration;
    next.sparsity = sparsity;
    next.patches = current.patches;
    return next;
}

void AtomPool::update(const Evidence& evidence, int iteration) {
    changes_.clear();
    for (int k = 0; k < std::ssize(atoms_); ++k) {
        Atom& atom = atoms_[k];
        Eigen::VectorXd sum = evidence.means.col(k);
        if (constant_) {
            sum.array() -= sum.mean(); // Rounding would let the constant component creep back.
        }
        atom.unused = sum.norm() == 0;
        if (!atom.unused) {
            atom.values = sum.normalized();
        } else if (options_.redraw) {
            atom.values =
                randomAtom(dimension_, constant_.has_value(), Random(options_.seed, Stream::Redraw, iteration, k));
        }
        atom.scores.push_front(evidence.scores[k]);
        atom.scores.resize(memory_);
        ++atom.age;
    }
    candidates_.clear();
    for (int i = 0; i < evidence.candidates.cols(); ++i) {
        Eigen::VectorXd values = evidence.candidates.col(i);
        values.array() -= constant_ ? values.mean() : 0;
        candidates_.push_back({values.normalized(), evidence.candidateScores[i]});
    }
    std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::score);
}

/// The most coherent first, and no atom in two of them. The more used of each pair is the one kept.
std::vector<AtomPool::Pair> AtomPool::coherentPairs() const {
    const std::size_t fixed = constant_ ? 1 : 0;
    std::vector<std::vector<Pair>> byAtom(fixed + atoms_.size());
    forEachOverlapRow(snapshot().dictionary, [&](std::size_t atom, std::span<const float> overlaps) {
        for (std::size_t other = fixed; other < atom; ++other) {
            if (const double coherence = std::abs(overlaps[other]); coherence > largestCoherence) {
                const std::size_t i = atom - fixed;
                const std::size_t j = other - fixed;
                const bool moreUsed = atoms_[i].scores.front() > atoms_[j].scores.front();
                byAtom[atom].push_back({coherence, moreUsed ? i : j, moreUsed ? j : i});
            }
        }
    });
    std::vector<Pair> pairs;
    for (const std::vector<Pair>& some : byAtom) {
        pairs.insert(pairs.end(), some.begin(), some.end());
    }
    std::ranges::stable_sort(pairs, std::greater{}, &Pair::coherence);
    std::vector<bool> taken(atoms_.size());
    std::vector<Pair> disjoint;
    for (const Pair& pair : pairs) {
        if (!taken[pair.kept] && !taken[pair.dropped]) {
            taken[pair.kept] = taken[pair.dropped] = true;
            disjoint.push_back(pair);
        }
    }
    return disjoint;
}

void AtomPool::merge(const Pair& pair) {
    Atom& kept = atoms_[pair.kept];
    const Atom& dropped = atoms_[pair.dropped];
    const double weight = std::copysign(dropped.scores.front(), kept.values.dot(dropped.values));
    kept.values = (std::max(1.0, kept.scores.front()) * kept.values + weight * dropped.values).normalized();
    kept.scores.front() += dropped.scores.front();
    changes_.push_back({AtomChange::Kind::Merged, kept.place});
}

std::optional<AtomPool::Candidate> AtomPool::takeCandidate(std::initializer_list<std::size_t> ignored) {
    const auto found = std::ranges::find_if(candidates_, [&](const Candidate& candidate) {
        return std::ranges::none_of(atoms_, [&](const Atom& atom) {
            return std::ranges::count(ignored, &atom - atoms_.data()) == 0 &&
                   std::abs(atom.values.dot(candidate.values)) > largestCoherence;
        });
    });
    if (found == candidates_.end()) {
        return std::nullopt;
    }
    Candidate candidate = std::move(*found);
    candidates_.erase(found);
    return candidate;
}

void AtomPool::replaceWasted() {
    const auto replace = [&](Atom& atom, const Candidate& candidate) {
        atom.values = candidate.values;
        atom.scores.front() = 1;
        atom.unused = false;
        changes_.push_back({AtomChange::Kind::Added, atom.place});
    };
    for (const Pair& pair : coherentPairs()) {
        if (const auto candidate = takeCandidate({pair.dropped})) {
            merge(pair);
            replace(atoms_[pair.dropped], *candidate);
        }
    }
    for (std::size_t k = 0; k < atoms_.size(); ++k) {
        if (const auto candidate = atoms_[k].scores.front() == 0 ? takeCandidate({k}) : std::nullopt) {
            replace(atoms_[k], *candidate);
        }
    }
}

void AtomPool::remove(std::vector<std::size_t> indices) {
    std::ranges::sort(indices, std::greater{});
    for (const std::size_t index : indices) {
        changes_.push_back({AtomChange::Kind::Removed, atoms_[index].place});
        atoms_.erase(atoms_.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

void AtomPool::adaptSize(int iteration) {
    std::vector<std::size_t> doubles;
    for (const Pair& pair : coherentPairs()) {
        merge(pair);
        doubles.push_back(pair.dropped);
    }
    remove(doubles);

    const auto bestScore = [&](std::size_t k) { return std::ranges::max(atoms_[k].scores); };
    std::vector<std::size_t> rare;
    for (std::size_t k = 0; k < atoms_.size() && iteration >= 2 * memory_; ++k) {
        if (atoms_[k].age >= memory_ && bestScore(k) < observationsPerAtom(dimension_)) {
            rare.push_back(k);
        }
    }
    std::ranges::stable_sort(rare, {}, bestScore);
    rare.resize(std::min<std::size_t>({rare.size(), std::max(1U, dimension_ / 5U), atoms_.size() - 1}));
    remove(rare);

    // The last iterations add nothing, so that every atom has had to prove itself.
    while (iteration <= options_.iterations - 3 * memory_ && std::ssize(atoms_) + 1 < maxAtoms) {
        const auto candidate = takeCandidate({});
        if (!candidate || candidate->score <= dimension_) {
            break;
        }
        int place = constant_ ? 1 : 0;
        while (std::ranges::count(atoms_, place, &Atom::place) +
                   std::ranges::count(changes_, place, &AtomChange::place) >
               0) {
            ++place;
        }
        atoms_.push_back({candidate->values, place});
        changes_.push_back({AtomChange::Kind::Added, place});
    }
}

Iterate AtomPool::snapshot() const {
    const int fixed = constant_ ? 1 : 0;
    Eigen::MatrixXd matrix(dimension_, fixed + std::ssize(atoms_));
    std::vector<int> places(matrix.cols());
    std::vector<int> unused;
    if (constant_) {
        matrix.col(0) = *constant_;
    }
    for (int k = 0; k < std::ssize(atoms_); ++k) {
        matrix.col(fixed + k) = atoms_[k].values;
        places[fixed + k] = atoms_[k].place;
        unused.insert(unused.end(), atoms_[k].unused ? 1 : 0, fixed + k);
    }
    return {.dictionary = toDictionary(matrix),
            .places = options_.adaptive ? places : std::vector<int>(),
            .changes = changes_,
            .unused = unused};
}

} // namespace patchlab
