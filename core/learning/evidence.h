#pragma once

#include "core/image/signal_source.h"
#include "core/learning/learning.h"

#include <Eigen/Core>

namespace patchlab {

/// What one pass over the signals says about a dictionary. All but `means` is gathered only for replacement or
/// adaptivity (Pali and Schnass, arXiv:1804.07101). The constant atom is left out.
struct Evidence {
    /// Column k is Σ sign(c_k)·a + |c_k|·ψ_k over the signals that selected atom k: Table I before normalising.
    Eigen::MatrixXd means;
    /// How many signals used each atom; when adaptive, with a coefficient too large to be chance.
    Eigen::ArrayXd scores;
    /// Unit vectors learned from the residuals, which point to what the dictionary lacks.
    Eigen::MatrixXd candidates;
    Eigen::ArrayXd candidateScores;
    /// The mean number of atoms per signal that stand out from the residual.
    double sparsity = 0;
};

[[nodiscard]] Evidence gatherEvidence(const SignalSource& source, const Iterate& current,
                                      const LearningOptions& options, const Progress& progress);

} // namespace patchlab
