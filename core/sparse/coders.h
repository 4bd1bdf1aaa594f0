#pragma once

#include "core/kernels/plain_pursuit.h"
#include "core/sparse/decay.h"

#include <Eigen/Cholesky>

#include <functional>
#include <numeric>

// The coders, for one signal y and from inner products alone. `gram` is ΨᵀΨ, and may be an expression.

namespace patchlab {

struct SparseFit {
    std::vector<int> atoms;
    Eigen::VectorXd coefficients;
    std::vector<double> energies; ///< ‖y − Ψx‖² with one atom, two atoms and so on. Fewer where no more atoms help.
};

/// OMP and thresholding differ only in the atom that they try next.
template <typename Gram>
SparseFit greedyFit(Coder coder, const Eigen::VectorXd& correlations, double energy, const Gram& gram, int depth,
                    double negligible) {
    std::vector<int> strongest(coder == Coder::Thresholding ? correlations.size() : 0);
    std::iota(strongest.begin(), strongest.end(), 0);
    std::ranges::stable_sort(strongest, std::greater{}, [&](int k) { return std::abs(correlations[k]); });
    GrowingFit<double> fit(correlations, energy, depth);
    std::vector<double> energies;
    for (int step = 0; step < depth && fit.residualEnergy() > negligible * energy; ++step) {
        fit.add(strongest.empty() ? fit.bestAtom() : strongest[step], gram, negligible);
        energies.push_back(fit.residualEnergy());
    }
    return {fit.atoms(), fit.coefficients(), energies};
}

/// Follows the minimiser of ½‖y − Ψx‖² + λ‖x‖₁ while λ falls (Efron et al. 2004). The fit with n atoms is the last
/// before there are ever more. `atBend` sees λ and the fit wherever an atom enters or leaves, and at the end.
template <typename Gram>
SparseFit lassoFit(const Eigen::VectorXd& correlations, double energy, const Gram& gram, int depth, double negligible,
                   const std::function<void(double, const SparseFit&)>& atBend = {}) {
    constexpr int mostBendsPerAtom = 8; // Atoms leave now and then. Only rounding could make that go on for ever.
    SparseFit fit;
    Eigen::VectorXd remaining = correlations; // Ψᵀr, which is ±λ for the atoms in use.
    Eigen::MatrixXd overlaps(correlations.size(), depth);
    int entering = 0;
    double penalty = remaining.cwiseAbs().maxCoeff(&entering);
    const double leastPenalty = std::sqrt(negligible) * penalty;
    for (int bend = 0; bend < mostBendsPerAtom * depth && penalty > leastPenalty; ++bend) {
        if (entering >= 0 && std::ssize(fit.atoms) == depth) {
            break;
        }
        if (entering >= 0) {
            overlaps.col(std::ssize(fit.atoms)) = gram.row(entering).transpose();
            fit.atoms.push_back(entering);
            fit.coefficients.conservativeResizeLike(Eigen::VectorXd::Zero(std::ssize(fit.atoms)));
        }
        const auto count = static_cast<int>(fit.atoms.size());
        const auto used = overlaps.leftCols(count);
        const Eigen::MatrixXd among = used(fit.atoms, Eigen::indexing::all);
        const Eigen::VectorXd direction = among.ldlt().solve(remaining(fit.atoms).cwiseSign());
        const Eigen::VectorXd fall = used * direction;
        double step = penalty;
        int leaving = entering = -1;
        for (int k = 0; k < remaining.size(); ++k) {
            for (const double sign : {1, -1}) {
                const double gap = std::max(0.0, penalty - sign * remaining[k]);
                if (const double closing = 1 - sign * fall[k];
                    closing > std::sqrt(negligible) && gap < step * closing) {
                    step = gap / closing;
                    entering = k;
                }
            }
        }
        for (int i = 0; i < count; ++i) {
            if (fit.coefficients[i] * direction[i] < 0 && -fit.coefficients[i] / direction[i] < step) {
                step = -fit.coefficients[i] / direction[i];
                leaving = i;
            }
        }
        fit.coefficients += step * direction;
        remaining -= step * fall;
        penalty -= step;
        fit.energies.resize(std::max<std::size_t>(fit.energies.size(), count));
        fit.energies.back() = std::max(0.0, energy - fit.coefficients.dot((correlations + remaining)(fit.atoms)));
        if (leaving >= 0) {
            entering = -1;
            overlaps.col(leaving) = overlaps.col(count - 1);
            fit.atoms[leaving] = fit.atoms.back();
            fit.coefficients[leaving] = fit.coefficients[count - 1];
            fit.atoms.pop_back();
            fit.coefficients.conservativeResize(count - 1);
        }
        if (atBend) {
            atBend(penalty, fit);
        }
    }
    return fit;
}

/// With at most `depth` atoms. `negligible` is a share of the energy of the signal, or of an atom.
template <typename Gram>
SparseFit sparseFit(Coder coder, const Eigen::VectorXd& correlations, double energy, const Gram& gram, int depth,
                    double negligible) {
    depth = std::min(depth, static_cast<int>(correlations.size()));
    return coder == Coder::Lasso ? lassoFit(correlations, energy, gram, depth, negligible)
                                 : greedyFit(coder, correlations, energy, gram, depth, negligible);
}

} // namespace patchlab
