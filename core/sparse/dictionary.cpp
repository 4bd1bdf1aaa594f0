#include "core/sparse/dictionary.h"

#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
#include "core/support/validation.h"

#include <Eigen/Eigenvalues>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <numeric>
#include <utility>

namespace patchlab {

Dictionary::Dictionary(int dimension, std::vector<float> values) : dimension_(dimension), values_(std::move(values)) {
    if (dimension < 1 || values_.empty() || values_.size() % dimension != 0) {
        throw Error(fmt::format("{} values do not make whole atoms of dimension {}", values_.size(), dimension));
    }
    Eigen::Map<Eigen::MatrixXf> atoms(values_.data(), dimension, atomCount());
    for (int k = 0; k < atomCount(); ++k) {
        const double norm = atoms.col(k).cast<double>().norm();
        if (!std::isfinite(norm) || norm == 0) {
            throw Error(fmt::format("atom {} is {}", k, norm == 0 ? "zero" : "not finite"));
        }
        // Atoms that are unit already keep their bits, so that saving and loading changes nothing.
        if (std::abs(norm - 1) > 1e-6) {
            atoms.col(k) = (atoms.col(k).cast<double>() / norm).cast<float>();
        }
    }
}

int Dictionary::patchSize() const {
    const auto side = static_cast<int>(std::lround(std::sqrt(dimension_)));
    return side * side == dimension_ ? side : 0;
}

namespace {

/// The `count` products of two columns of `waves` with the lowest frequencies.
Dictionary lowestProducts(const Eigen::MatrixXd& waves, int count) {
    const auto frequencies = static_cast<int>(waves.cols());
    std::vector<int> order(static_cast<std::size_t>(frequencies) * frequencies);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int k) { return std::hypot(k / frequencies, k % frequencies); });

    Eigen::MatrixXd atoms(waves.rows() * waves.rows(), count);
    for (int k = 0; k < count; ++k) {
        const Eigen::MatrixXd product =
            waves.col(order[k] % frequencies) * waves.col(order[k] / frequencies).transpose();
        atoms.col(k) = product.reshaped().normalized();
    }
    return toDictionary(atoms);
}

struct Stretch {
    int first = 0;
    int size = 0;

    [[nodiscard]] std::vector<Stretch> halves() const {
        return size > 1 ? std::vector<Stretch>{{first, size / 2}, {first + size / 2, size - size / 2}}
                        : std::vector{*this};
    }

    /// Its box and, unless it is one value long, its step. That sums to zero even if the halves differ in size.
    [[nodiscard]] Eigen::MatrixXd shapes(int length) const {
        Eigen::MatrixXd columns = Eigen::MatrixXd::Zero(length, std::min(size, 2));
        columns.col(0).segment(first, size).setOnes();
        for (double sign = 1; const Stretch& half : size > 1 ? halves() : std::vector<Stretch>()) {
            columns.col(1).segment(half.first, half.size).setConstant(std::exchange(sign, -1) / half.size);
        }
        return columns;
    }
};

} // namespace

Dictionary waveletBasis(int width, int height, int atoms) {
    requireInRange("atoms", atoms, 1, std::min(width * height, maxAtoms), "for wavelets, which are a basis");
    Eigen::MatrixXd basis = Eigen::MatrixXd::Ones(Eigen::Index{width} * height, atoms);
    std::deque<std::array<Stretch, 2>> cells{{{{0, width}, {0, height}}}};
    for (int made = 1; made < atoms; cells.pop_front()) {
        const auto [across, down] = cells.front();
        const Eigen::MatrixXd columns = across.shapes(width);
        const Eigen::MatrixXd rows = down.shapes(height);
        for (Eigen::Index kind = 1; kind < columns.cols() * rows.cols() && made < atoms; ++kind) {
            basis.col(made++).reshaped(width, height) =
                columns.col(kind % columns.cols()) * rows.col(kind / columns.cols()).transpose();
        }
        for (const Stretch& y : down.halves()) {
            for (const Stretch& x : across.halves()) {
                cells.insert(cells.end(), x.size * y.size > 1 ? 1 : 0, {x, y});
            }
        }
    }
    return toDictionary(basis);
}

Dictionary dctBasis(int patchSize) {
    return dctDictionary(patchSize, patchSize * patchSize);
}

Dictionary cosineBasis(int dimension, int mostAtoms) {
    return toDictionary(
        Eigen::MatrixXd::NullaryExpr(dimension, std::min(dimension, mostAtoms), [&](Eigen::Index i, Eigen::Index k) {
            return std::cos(std::numbers::pi * static_cast<double>((2 * i + 1) * k) / (2 * dimension));
        }));
}

Dictionary dctDictionary(int patchSize, int atoms) {
    if (patchSize < minPatchSize || patchSize > maxPatchSize || atoms < 1 || atoms > maxAtoms) {
        throw InvalidOption(fmt::format("a DCT dictionary needs a patch size from {} to {} and 1 to {} atoms",
                                        minPatchSize, maxPatchSize, maxAtoms));
    }
    const int frequencies = std::max(patchSize, static_cast<int>(std::ceil(std::sqrt(atoms))));
    // The half-sample shift makes the square case orthonormal; the overcomplete one is Elad and Aharon's.
    const double shift = frequencies == patchSize ? 0.5 : 0.0;
    Eigen::MatrixXd waves = Eigen::MatrixXd::NullaryExpr(patchSize, frequencies, [&](Eigen::Index i, Eigen::Index k) {
        return std::cos(std::numbers::pi * (static_cast<double>(i) + shift) * static_cast<double>(k) / frequencies);
    });
    for (int k = 1; k < frequencies; ++k) {
        waves.col(k).array() -= waves.col(k).mean();
    }
    return lowestProducts(waves, atoms);
}

double coherence(const Dictionary& dictionary) {
    Eigen::ArrayXf largest = Eigen::ArrayXf::Zero(dictionary.atomCount());
    forEachOverlapRow(dictionary, [&](int atom, std::span<const float> overlaps) {
        largest[atom] = atom > 0 ? Eigen::ArrayXf::Map(overlaps.data(), atom).abs().maxCoeff() : 0;
    });
    return std::min(1.0F, largest.maxCoeff());
}

double conditionNumber(const Dictionary& dictionary) {
    // The square of the shorter side has the squared singular values, which double resolves to a ratio of 10⁷.
    Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>();
    if (atoms.rows() > atoms.cols()) {
        atoms.transposeInPlace();
    }
    Eigen::MatrixXd square = Eigen::MatrixXd::Zero(atoms.rows(), atoms.rows());
    square.selfadjointView<Eigen::Lower>().rankUpdate(atoms);
    const Eigen::VectorXd values =
        Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(square, Eigen::EigenvaluesOnly).eigenvalues();
    return std::sqrt(values.maxCoeff() / std::max(0.0, values.minCoeff()));
}

} // namespace patchlab
