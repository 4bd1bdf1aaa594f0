#include "core/kernels/coding.h"
#include "core/kernels/grid_eigen.h"
#include "core/kernels/plain_pursuit.h"

#include <numeric>

namespace patchlab {
namespace plain {
namespace {

Eigen::RowVectorXf sumOfAtoms(const SparseCodes& codes, int signal, const Grid& atoms) {
    Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(atoms.columns());
    for (int step = 0; step < codes.steps[signal]; ++step) {
        sum += codes.coefficients.row(step)[signal] * asMatrix(atoms).row(codes.atom(step, signal));
    }
    return sum;
}

void cutPatches(std::span<const PatchAt> patches, int patchSize, SignalBlock& block) {
    block.count = static_cast<int>(patches.size());
    for (int n = 0; n < block.count; ++n) {
        const auto [corner, stride] = patches[n];
        const Eigen::Map<const RowMajorMatrix, 0, Eigen::OuterStride<>> source(corner, patchSize, patchSize,
                                                                               Eigen::OuterStride<>(stride));
        Eigen::Map<RowMajorMatrix> patch(block.vectors.row(n), patchSize, patchSize);
        patch = source.array() - *corner;
        const float mean = patch.mean();
        patch.array() -= mean;
        block.means[n] = *corner + mean;
        block.energies[n] = patch.squaredNorm();
    }
}

void multiply(const Grid& left, int rows, const Grid& right, Grid& product) {
    asMatrix(product).topRows(rows).noalias() = asMatrix(left).topRows(rows) * asMatrix(right);
}

void choose(const Grid& correlations, int count, SparseCodes& codes) {
    std::vector<int> order(correlations.columns());
    for (int n = 0; n < count; ++n) {
        const float* c = correlations.row(n);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::partial_sort(order, order.begin() + codes.maxSteps(), {},
                                  [&](int k) { return std::pair(-std::abs(c[k]), k); });
        for (int step = 0; step < codes.maxSteps(); ++step) {
            codes.atom(step, n) = order[step];
            codes.correlations.row(step)[n] = c[order[step]];
        }
        codes.steps[n] = codes.maxSteps();
    }
}

void threshold(const Grid& correlations, int count, const Grid& gram, SparseCodes& codes) {
    choose(correlations, count, codes);
    for (int n = 0; n < count; ++n) {
        GrowingFit<float> fit(asMatrix(correlations).row(n), 0, codes.maxSteps());
        std::vector<int> independent;
        for (int step = 0; step < codes.maxSteps(); ++step) {
            codes.coefficients.row(step)[n] = 0;
            if (fit.add(codes.atom(step, n), asMatrix(gram), dependenceThreshold)) {
                independent.push_back(step);
            }
        }
        const Eigen::VectorXf x = fit.coefficients();
        for (int i = 0; i < x.size(); ++i) {
            codes.coefficients.row(independent[i])[n] = x[i];
        }
    }
}

void pursue(const Grid& correlations, const SignalBlock& block, const Grid& gram, float targetEnergy,
            SparseCodes& codes) {
    for (int n = 0; n < block.count; ++n) {
        GrowingFit<float> fit(asMatrix(correlations).row(n), block.energies[n], codes.maxSteps());
        const float target = std::max(targetEnergy, negligibleEnergy * block.energies[n]);
        while (fit.steps() < codes.maxSteps() && fit.residualEnergy() > target &&
               fit.add(fit.bestAtom(), asMatrix(gram), dependenceThreshold)) {
            codes.atom(fit.steps() - 1, n) = fit.atoms().back();
            codes.residualEnergies.row(fit.steps() - 1)[n] = fit.residualEnergy();
        }
        codes.steps[n] = fit.steps();
        asMatrix(codes.coefficients).col(n).head(fit.steps()) = fit.coefficients();
    }
}

void sumResiduals(SignalBlock& block, const SparseCodes& codes, const Grid& atoms, Grid& sums,
                  std::span<float> weights) {
    for (int n = 0; n < block.count; ++n) {
        auto residual = asMatrix(block.vectors).row(n);
        residual -= sumOfAtoms(codes, n, atoms);
        for (int step = 0; step < codes.steps[n]; ++step) {
            const float correlation = codes.correlations.row(step)[n];
            asMatrix(sums).row(codes.atom(step, n)) +=
                static_cast<float>((correlation > 0) - (correlation < 0)) * residual;
            weights[codes.atom(step, n)] += std::abs(correlation);
        }
    }
}

void synthesise(const SparseCodes& codes, int count, const Grid& atoms, Grid& signals) {
    for (int n = 0; n < count; ++n) {
        asMatrix(signals).row(n) = sumOfAtoms(codes, n, atoms);
    }
}

void addPatches(const Grid& patches, int patchSize, std::span<const std::ptrdiff_t> offsets,
                std::span<const float> weights, Grid& plane) {
    for (int n = 0; n < std::ssize(offsets); ++n) {
        patchOf(plane, offsets[n], patchSize) +=
            weights[n] * Eigen::Map<const RowMajorMatrix>(patches.row(n), patchSize, patchSize);
    }
}

} // namespace
} // namespace plain

const CodingKernels& plainCodingKernels() {
    static constexpr CodingKernels kernels{plain::cutPatches, plain::multiply,  plain::choose,
                                           plain::threshold,  plain::pursue,    plain::sumResiduals,
                                           plain::synthesise, plain::addPatches};
    return kernels;
}

} // namespace patchlab
