#pragma once

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <vector>

namespace patchlab {

/// A least-squares fit that grows one atom at a time, from inner products alone (a progressive Cholesky factor).
template <typename Scalar>
class GrowingFit {
public:
    using Vector = Eigen::VectorX<Scalar>;

    GrowingFit(const Vector& correlations, Scalar energy, int maxSteps)
        : remaining_(correlations), energy_(energy), directions_(correlations.size(), maxSteps), weights_(maxSteps) {}

    /// The atom that correlates most with the residual.
    [[nodiscard]] int bestAtom() const {
        return static_cast<int>(std::ranges::max_element(remaining_, {}, [](Scalar c) { return std::abs(c); }) -
                                remaining_.begin());
    }

    /// Returns false and changes nothing if the atom lies within √`dependence` of the span of those added before.
    template <typename Gram>
    bool add(int atom, const Gram& gram, Scalar dependence) {
        const Eigen::Index step = std::ssize(atoms_);
        auto direction = directions_.col(step);
        direction = gram.row(atom).transpose();
        for (Eigen::Index earlier = 0; earlier < step; ++earlier) {
            direction -= directions_(atom, earlier) * directions_.col(earlier);
        }
        if (direction[atom] <= dependence) {
            return false;
        }
        const Scalar distance = std::sqrt(direction[atom]);
        direction /= distance;
        weights_[step] = remaining_[atom] / distance;
        remaining_ -= weights_[step] * direction;
        energy_ = std::max(Scalar{0}, energy_ - weights_[step] * weights_[step]);
        atoms_.push_back(atom);
        return true;
    }

    [[nodiscard]] const std::vector<int>& atoms() const { return atoms_; }
    [[nodiscard]] int steps() const { return static_cast<int>(atoms_.size()); }
    [[nodiscard]] Scalar residualEnergy() const { return energy_; }

    /// One for each of `atoms()`.
    [[nodiscard]] Vector coefficients() const {
        Vector x = weights_.head(steps());
        for (int step = steps() - 1; step >= 0; --step) {
            x[step] /= directions_(atoms_[step], step);
            x.head(step) -= x[step] * directions_.row(atoms_[step]).head(step).transpose();
        }
        return x;
    }

private:
    Vector remaining_; ///< Ψᵀr.
    Scalar energy_;
    Eigen::MatrixX<Scalar> directions_; ///< Ψᵀq for each orthonormalised atom q.
    Vector weights_;                    ///< ⟨q, y⟩.
    std::vector<int> atoms_;
};

} // namespace patchlab
