#include "core/sparse/masked_coder.h"

#include "core/kernels/grid_eigen.h"

#include <utility>

namespace patchlab {

MaskedCoder::MaskedCoder(const PackedDictionary& dictionary, int steps, bool meanFree)
    : dictionary_(dictionary), meanFree_(meanFree), squares_(dictionary.columns),
      inverseNorms_(blockSize, dictionary.atoms.rows()), correlations_(inverseNorms_),
      fits_(blockSize, dictionary.atoms.columns()), residuals_(fits_),
      directions_(blockSize * (steps + 1), fits_.columns()), weighted_(1, fits_.columns()), constant_(weighted_),
      codes_(steps) {
    asMatrix(squares_) = asMatrix(squares_).cwiseAbs2();
    asMatrix(constant_).setConstant(1 / std::sqrt(static_cast<float>(fits_.columns())));
}

void MaskedCoder::begin(const SignalBlock& block) {
    codingKernels().multiply(block.weights, block.count, squares_, inverseNorms_);
    asMatrix(inverseNorms_) = asMatrix(inverseNorms_).cwiseMax(dependenceThreshold).array().rsqrt();
    asMatrix(residuals_) = asMatrix(block.vectors).cwiseProduct(asMatrix(block.weights));
    asMatrix(fits_).setZero();
    directionCounts_.fill(0);
    for (int n = 0; n < block.count && meanFree_; ++n) {
        add(block, n, constant_.row(0));
    }
}

void MaskedCoder::correlate(int count) {
    codingKernels().multiply(residuals_, count, dictionary_.columns, correlations_);
    asMatrix(correlations_).array() *= asMatrix(inverseNorms_).array();
}

int MaskedCoder::strongest(int signal) const {
    // Eigen vectorises the largest value, but not its index.
    const float largest = asMatrix(correlations_).row(signal).cwiseAbs().maxCoeff();
    const std::span row(correlations_.row(signal), correlations_.columns() - 1);
    return static_cast<int>(std::ranges::find(row, largest, [](float value) { return std::abs(value); }) - row.begin());
}

void MaskedCoder::add(const SignalBlock& block, int signal, const float* atom) {
    const int first = signal * (codes_.maxSteps() + 1);
    const auto weights = asMatrix(block.weights).row(signal);
    auto direction = asMatrix(directions_).row(first + directionCounts_[signal]);
    auto weighted = asMatrix(weighted_).row(0);
    direction = Eigen::RowVectorXf::Map(atom, fits_.columns());
    weighted = direction.cwiseProduct(weights);
    for (int earlier = first; earlier < first + directionCounts_[signal]; ++earlier) {
        direction -= weighted.dot(asMatrix(directions_).row(earlier)) * asMatrix(directions_).row(earlier);
    }
    weighted = direction.cwiseProduct(weights);
    if (const float energy = weighted.dot(direction); energy > dependenceThreshold) {
        const float coefficient = asMatrix(residuals_).row(signal).dot(direction) / energy;
        asMatrix(fits_).row(signal) += coefficient * direction;
        asMatrix(residuals_).row(signal) -= coefficient * weighted;
        direction *= 1 / std::sqrt(energy);
        ++directionCounts_[signal];
    }
}

void MaskedCoder::threshold(const SignalBlock& block) {
    begin(block);
    correlate(block.count);
    for (int n = 0; n < block.count; ++n) {
        for (int step = 0; step < codes_.maxSteps(); ++step) {
            const int atom = codes_.atom(step, n) = strongest(n);
            codes_.correlations.row(step)[n] = std::exchange(correlations_.row(n)[atom], 0);
            codes_.coefficients.row(step)[n] = inverseNorms_.row(n)[atom];
            add(block, n, dictionary_.atoms.row(atom));
        }
    }
}

void MaskedCoder::pursue(const SignalBlock& block) {
    begin(block);
    for (int step = 0; step < codes_.maxSteps(); ++step) {
        correlate(block.count);
        for (int n = 0; n < block.count; ++n) {
            add(block, n, dictionary_.atoms.row(strongest(n)));
        }
    }
}

} // namespace patchlab
