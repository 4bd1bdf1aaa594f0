#include "core/sparse/active_sets.h"

#include "core/kernels/grid_eigen.h"

#include <numeric>

namespace patchlab {
namespace {

/// The atoms that one signal uses, with the Cholesky factor of their overlaps.
class ActiveSet {
public:
    struct Term {
        int atom = 0;
        double coefficient = 0;
        double sign = 0;  ///< That the coefficient must keep, if any.
        double slope = 0; ///< Of the cost that is left to gain, along this coefficient.
        double step = 0;
    };

    [[nodiscard]] int size() const { return static_cast<int>(terms_.size()); }
    [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }

    void truncate(int count) {
        terms_.resize(count);
        factor_.resize(startOfRow(count));
    }

    /// Returns the atom's squared distance from the span of the others.
    double add(const Term& term, const PackedDictionary& dictionary) {
        // A dependent atom then makes a long step that changes no fit, until another atom leaves.
        constexpr double leastDistance = 1e-7;
        const auto overlap = [&](int other) {
            return dictionary.gram.rows() > 0
                       ? dictionary.gram.row(term.atom)[other]
                       : asMatrix(dictionary.atoms).row(term.atom).dot(asMatrix(dictionary.atoms).row(other));
        };
        const int last = size();
        factor_.resize(startOfRow(last + 1));
        double* own = row(last);
        const double energy = overlap(term.atom);
        double distance = energy;
        for (int i = 0; i < last; ++i) {
            own[i] = (overlap(terms_[i].atom) - std::inner_product(own, own + i, row(i), 0.0)) * row(i)[i];
            distance -= own[i] * own[i];
        }
        own[last] = 1 / std::sqrt(std::max(distance, leastDistance * energy));
        terms_.push_back(term);
        return distance;
    }

    /// Takes Newton's step. A coefficient that would lose its sign on the way leaves.
    void settle(const PackedDictionary& dictionary) {
        for (int leaving = 0; leaving >= 0;) {
            solve();
            double share = 1;
            leaving = -1;
            for (int i = 0; i < size(); ++i) {
                if (const Term& term = terms_[i]; term.sign * (term.coefficient + share * term.step) < 0) {
                    share = -term.coefficient / term.step;
                    leaving = i;
                }
            }
            for (Term& term : terms_) {
                term.coefficient += share * term.step;
                term.slope *= 1 - share;
            }
            if (leaving >= 0) {
                const std::vector later(terms_.begin() + leaving + 1, terms_.end());
                truncate(leaving);
                std::ranges::for_each(later, [&](const Term& term) { add(term, dictionary); });
            }
        }
    }

    void store(int signal, SparseCodes& codes) const {
        codes.steps[signal] = size();
        for (int step = 0; step < size(); ++step) {
            codes.atom(step, signal) = terms_[step].atom;
            codes.coefficients.row(step)[signal] = static_cast<float>(terms_[step].coefficient);
        }
    }

private:
    static std::size_t startOfRow(int index) { return std::size_t{1} * index * (index + 1) / 2; }
    double* row(int index) { return factor_.data() + startOfRow(index); }

    void solve() {
        for (int i = 0; i < size(); ++i) {
            double rest = terms_[i].slope;
            for (int earlier = 0; earlier < i; ++earlier) {
                rest -= row(i)[earlier] * terms_[earlier].step;
            }
            terms_[i].step = rest * row(i)[i];
        }
        for (int i = size() - 1; i >= 0; --i) {
            const double step = terms_[i].step *= row(i)[i];
            for (int earlier = 0; earlier < i; ++earlier) {
                terms_[earlier].step -= row(i)[earlier] * step;
            }
        }
    }

    std::vector<Term> terms_;
    std::vector<double> factor_; ///< The lower triangle, row by row, with its diagonal inverted.
};

/// Offers each signal the unused atom that correlates most with its residual, until `extend(signal, set, atom,
/// correlation)` says that it is finished.
template <typename Extend>
void codeInRounds(const CodingTask& task, bool positive, SparseCodes& codes, const Extend& extend) {
    constexpr int mostRoundsPerAtom = 8; // Atoms leave now and then. Only rounding could make that go on for ever.
    const auto& [dictionary, block, correlations] = task;
    const CodingKernels& kernels = codingKernels();
    thread_local std::array<ActiveSet, blockSize> sets;
    std::ranges::for_each(sets, [](ActiveSet& set) { set.truncate(0); });
    std::vector<int> unfinished(block.count);
    std::iota(unfinished.begin(), unfinished.end(), 0);
    Grid remaining = correlations; // Ψᵀr of the unfinished.
    const bool withGram = dictionary.gram.rows() > 0;
    Grid residuals = withGram ? Grid() : block.vectors;
    SparseCodes best(1);
    for (int round = 0; round < mostRoundsPerAtom * codes.maxSteps() && !unfinished.empty(); ++round) {
        if (positive) {
            auto rows = asMatrix(remaining).topRows(std::ssize(unfinished));
            rows = rows.cwiseMax(0);
        }
        kernels.choose(remaining, static_cast<int>(unfinished.size()), best);
        int count = 0;
        for (int i = 0; i < std::ssize(unfinished); ++i) {
            const int n = unfinished[i];
            if (extend(n, sets[n], best.atom(0, i), best.correlations.row(0)[i]) && sets[n].size() < codes.maxSteps()) {
                sets[n].store(count, codes);
                unfinished[count++] = n;
            }
        }
        unfinished.resize(count);
        Grid& left = withGram ? remaining : residuals;
        kernels.synthesise(codes, count, withGram ? dictionary.gram : dictionary.atoms, left);
        for (int i = 0; i < count; ++i) {
            asMatrix(left).row(i) =
                asMatrix(withGram ? correlations : block.vectors).row(unfinished[i]) - asMatrix(left).row(i);
        }
        if (!withGram) {
            kernels.multiply(residuals, count, dictionary.columns, remaining);
        }
        for (int i = 0; i < count; ++i) {
            for (const ActiveSet::Term& term : sets[unfinished[i]].terms()) {
                remaining.row(i)[term.atom] = 0;
            }
        }
    }
    for (int n = 0; n < block.count; ++n) {
        sets[n].store(n, codes);
    }
}

} // namespace

void fitChosenAtoms(const PackedDictionary& dictionary, int count, SparseCodes& codes) {
    ActiveSet set;
    for (int n = 0; n < count; ++n) {
        set.truncate(0);
        for (int step = 0; step < codes.steps[n]; ++step) {
            if (set.add({.atom = codes.atom(step, n), .slope = codes.correlations.row(step)[n]}, dictionary) <=
                dependenceThreshold) {
                set.truncate(set.size() - 1);
            }
        }
        set.settle(dictionary);
        for (int step = 0, fitted = 0; step < codes.steps[n]; ++step) {
            const bool independent = fitted < set.size() && set.terms()[fitted].atom == codes.atom(step, n);
            codes.coefficients.row(step)[n] = independent ? static_cast<float>(set.terms()[fitted++].coefficient) : 0;
        }
    }
}

void pursueInRounds(const CodingTask& task, float targetEnergy, SparseCodes& codes) {
    std::array energies = task.block.energies;
    codeInRounds(task, false, codes, [&](int n, ActiveSet& set, int atom, float correlation) {
        const float target = std::max(targetEnergy, negligibleEnergy * task.block.energies[n]);
        if (energies[n] <= target) {
            return false;
        }
        const double distance = set.add({.atom = atom, .slope = correlation}, task.dictionary);
        if (distance <= dependenceThreshold) {
            set.truncate(set.size() - 1);
            return false;
        }
        set.settle(task.dictionary);
        energies[n] = std::max(0.0F, energies[n] - static_cast<float>(correlation / distance) * correlation);
        codes.residualEnergies.row(set.size() - 1)[n] = energies[n];
        return energies[n] > target;
    });
}

void lassoInRounds(const CodingTask& task, float penalty, bool positive, SparseCodes& codes) {
    constexpr float rounding = 2e-6F; // Of a correlation, as a share of the signal's length.
    codeInRounds(task, positive, codes, [&](int n, ActiveSet& set, int atom, float correlation) {
        if (!(std::abs(correlation) > penalty + rounding * std::sqrt(task.block.energies[n]))) {
            return false;
        }
        const double sign = std::copysign(1.0, correlation);
        set.add({.atom = atom, .sign = sign, .slope = correlation - sign * penalty}, task.dictionary);
        set.settle(task.dictionary);
        return true;
    });
}

} // namespace patchlab
