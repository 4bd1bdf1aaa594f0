#include "core/learning/planted.h"

#include "core/kernels/grid_eigen.h"
#include "core/learning/learners.h"
#include "core/sparse/eigen_views.h"

namespace patchlab {

Dictionary plantedDictionary(Truth truth, int dimension, int atoms, std::uint64_t seed) {
    return truth == Truth::DiracDct ? diracDctDictionary(dimension, atoms)
                                    : randomDictionary(dimension, atoms, false, Random(seed, Stream::Truth).bits());
}

Dictionary diracDctDictionary(int dimension, int atoms) {
    Eigen::MatrixXd matrix = Eigen::MatrixXd::Identity(dimension, atoms);
    const Eigen::ArrayXd positions = Eigen::ArrayXd::LinSpaced(dimension, 0.5, dimension - 0.5);
    for (int k = dimension; k < atoms; ++k) {
        matrix.col(k) = (positions * std::numbers::pi * (k - dimension) / dimension).cos().matrix().normalized();
    }
    return toDictionary(matrix);
}

Dictionary perturbedDictionary(const Dictionary& truth, int atoms, double truthWeight, double noiseWeight,
                               std::uint64_t seed) {
    Eigen::MatrixXd matrix = asMatrix(randomDictionary(truth.dimension(), atoms, false, seed)).cast<double>();
    const double scale = std::max(truthWeight, noiseWeight);
    for (int k = 0; k < std::min(atoms, truth.atomCount()); ++k) {
        const Eigen::VectorXd atom = asMatrix(truth).col(k).cast<double>();
        const Eigen::VectorXd orthogonal = (matrix.col(k) - atom.dot(matrix.col(k)) * atom).normalized();
        matrix.col(k) = (truthWeight / scale * atom + noiseWeight / scale * orthogonal).normalized();
    }
    return toDictionary(matrix);
}

PlantedSignals::PlantedSignals(Dictionary truth, int sparsity, double noise, std::int64_t count, std::uint64_t seed,
                               double decay)
    : truth_(std::move(truth)), sparsity_(sparsity), noise_(noise), count_(count), seed_(seed), decay_(decay) {}

void PlantedSignals::fill(int iteration, std::int64_t first, int count, SignalBlock& block) const {
    block.count = count;
    std::vector<int> support;
    for (int n = 0; n < count; ++n) {
        Random random(seed_, Stream::Signals, iteration, first + n);
        auto signal = asMatrix(block.vectors).row(n);
        signal.setZero();
        const double decay = std::min(1.0, decay_ + 0.1 * random.uniform());
        double coefficient = 1;
        double energy = 0;
        for (support.clear(); std::ssize(support) < sparsity_;) {
            if (const auto atom = static_cast<int>(random.below(truth_.atomCount()));
                std::ranges::count(support, atom) == 0) {
                support.push_back(atom);
                signal += static_cast<float>(random.below(2) == 0 ? coefficient : -coefficient) *
                          asMatrix(truth_).col(atom).transpose();
                energy += coefficient * coefficient;
                coefficient *= decay;
            }
        }
        signal /= static_cast<float>(std::sqrt(energy));
        if (noise_ > 0) {
            double noiseEnergy = 0;
            for (float& value : signal) {
                const double noise = noise_ * random.normal();
                value += static_cast<float>(noise);
                noiseEnergy += noise * noise;
            }
            signal /= static_cast<float>(std::sqrt(1 + noiseEnergy));
        }
        block.energies[n] = signal.squaredNorm();
    }
}

} // namespace patchlab
