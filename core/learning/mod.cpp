#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"

#include <Eigen/SparseCore>
#include <opencv2/core.hpp>

namespace patchlab {
namespace {

/// XYᵀ and XXᵀ over some signals.
struct CodeProducts {
    RowMajorMatrix withSignals;
    RowMajorMatrix withCodes;
};

CodeProducts codeProducts(const SignalSource& source, const Iterate& current, const PackedDictionary& packed,
                          int chunk) {
    const int atoms = packed.atoms.rows();
    CodeProducts sums{RowMajorMatrix::Zero(atoms, source.dimension()), RowMajorMatrix::Zero(atoms, atoms)};
    BlockCoder coder(packed, current.sparsity);
    source.forEachBlock(current.iteration, chunk, [&](SignalBlock& block) {
        const SparseCodes& codes = coder.pursue(block);
        for (int n = 0; n < block.count; ++n) {
            for (int step = 0; step < codes.steps[n]; ++step) {
                const float x = codes.coefficients.row(step)[n];
                sums.withSignals.row(codes.atom(step, n)) += x * asMatrix(block.vectors).row(n);
                for (int other = 0; other < codes.steps[n]; ++other) {
                    sums.withCodes(codes.atom(step, n), codes.atom(other, n)) += x * codes.coefficients.row(other)[n];
                }
            }
        }
    });
    return sums;
}

/// Ψ = (YXᵀ + λΨ)(XXᵀ + λI)⁻¹. The ridge pulls towards the old atoms, so that an unused one stays.
constexpr double relativeRidge = 1e-6;

Iterate solvedDensely(const SignalSource& source, const Iterate& current, const PackedDictionary& packed,
                      const Progress& progress) {
    const int atoms = packed.atoms.rows();
    Eigen::MatrixXd yx = Eigen::MatrixXd::Zero(source.dimension(), atoms);
    Eigen::MatrixXd xx = Eigen::MatrixXd::Zero(atoms, atoms);
    parallelReduce(source.chunkCount(), progress, [&](int chunk) -> Merge {
        return [&, sums = codeProducts(source, current, packed, chunk)] {
            yx += sums.withSignals.transpose().cast<double>();
            xx += sums.withCodes.transpose().cast<double>();
        };
    });
    const Eigen::ArrayXd use = xx.diagonal();
    const double ridge = relativeRidge * use.mean();
    yx += ridge * asMatrix(packed.columns).cast<double>();
    xx.diagonal().array() += ridge;
    const cv::Mat1d solution(atoms, source.dimension(), yx.data());
    cv::solve(cv::Mat1d(atoms, atoms, xx.data()), solution.clone(), solution, cv::DECOMP_CHOLESKY);
    return withLearnedAtoms(current, yx, use);
}

using CodeMatrix = Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>; ///< One signal in each row.

/// Solves XXᵀ·Z = `left` by conjugate gradients, with the diagonal as the preconditioner.
RowMajorMatrix conjugateSolution(const CodeMatrix& codes, const Eigen::VectorXf& inverseUse, RowMajorMatrix left) {
    // The next iteration codes anew and goes on from here, so more would be wasted.
    constexpr int mostSteps = 20;
    constexpr double enough = 1e-6;
    const auto dot = [](const auto& a, const auto& b) { return a.cwiseProduct(b).template cast<double>().sum(); };
    RowMajorMatrix solution = 0 * left;
    RowMajorMatrix direction = inverseUse.asDiagonal() * left;
    RowMajorMatrix image = solution;
    Eigen::RowVectorXf fit(left.cols());
    double size = dot(left, direction);
    const double target = enough * size;
    for (int step = 0; step < mostSteps && size > target; ++step) {
        image.setZero();
        for (Eigen::Index n = 0; n < codes.rows(); ++n) {
            fit.setZero();
            for (CodeMatrix::InnerIterator term(codes, n); term; ++term) {
                fit += term.value() * direction.row(term.col());
            }
            for (CodeMatrix::InnerIterator term(codes, n); term; ++term) {
                image.row(term.col()) += term.value() * fit;
            }
        }
        const auto length = static_cast<float>(size / dot(direction, image));
        solution += length * direction;
        left -= length * image;
        const double before = std::exchange(size, dot(left, inverseUse.asDiagonal() * left));
        direction = inverseUse.asDiagonal() * left + static_cast<float>(size / before) * direction;
    }
    return solution;
}

/// Keeps the codes in place of XXᵀ, and moves the atoms by (XXᵀ)⁻¹·XRᵀ, where R holds the residuals.
Iterate solvedThroughCodes(const SignalSource& source, const Iterate& current, const PackedDictionary& packed,
                           const Progress& progress) {
    const int atoms = packed.atoms.rows();
    std::vector<Eigen::Triplet<float, std::int64_t>> terms;
    RowMajorMatrix pull = RowMajorMatrix::Zero(atoms, source.dimension());
    Eigen::ArrayXd use = Eigen::ArrayXd::Zero(atoms);
    const auto blocks = static_cast<int>(divideRoundingUp<std::int64_t>(source.count(), blockSize));
    parallelReduce(blocks, progress.part(0, 0.8), [&](int index) -> Merge {
        const std::int64_t first = std::int64_t{index} * blockSize;
        SignalBlock block(source.dimension());
        source.fill(current.iteration, first,
                    static_cast<int>(std::min<std::int64_t>(blockSize, source.count() - first)), block);
        SparseCodes codes = BlockCoder(packed, current.sparsity).pursue(block);
        Grid residuals = residualsOf(block, codes, packed.atoms);
        return [&, first, count = block.count, codes = std::move(codes), residuals = std::move(residuals)] {
            for (int n = 0; n < count; ++n) {
                for (int step = 0; step < codes.steps[n]; ++step) {
                    const float x = codes.coefficients.row(step)[n];
                    terms.emplace_back(first + n, codes.atom(step, n), x);
                    pull.row(codes.atom(step, n)) += x * asMatrix(residuals).row(n);
                    use[codes.atom(step, n)] += x * x;
                }
            }
        };
    });
    CodeMatrix codes(source.count(), atoms);
    codes.setFromTriplets(terms.begin(), terms.end());
    const Eigen::VectorXf inverseUse = (use > 0).select((use + relativeRidge * use.mean()).inverse(), 0).cast<float>();
    constexpr int slice = 32; // Each entry of the atoms is a problem of its own, and so many stay in the cache.
    RowMajorMatrix moved = asMatrix(packed.atoms);
    parallelFor(divideRoundingUp(source.dimension(), slice), progress.part(0.8, 1), [&](int index) {
        const int first = index * slice;
        const int count = std::min(slice, source.dimension() - first);
        moved.middleCols(first, count) += conjugateSolution(codes, inverseUse, pull.middleCols(first, count));
    });
    return withLearnedAtoms(current, moved.transpose().cast<double>(), use);
}

} // namespace

LearningStep modStep(const SignalSource& source, const Dictionary& /*start*/, const LearningOptions& /*options*/) {
    return [&source](const Iterate& current, const Progress& progress) {
        constexpr int mostDenseAtoms = 256; // Beyond, factorising XXᵀ takes longer than the gradients do.
        const PackedDictionary packed = pack(current.dictionary, source.meanFree() ? 1 : 0);
        return (packed.atoms.rows() > mostDenseAtoms ? solvedThroughCodes : solvedDensely)(source, current, packed,
                                                                                           progress);
    };
}

} // namespace patchlab
