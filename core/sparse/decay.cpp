#include "core/sparse/decay.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/coders.h"
#include "core/sparse/cosine_transform.h"
#include "core/sparse/eigen_views.h"
#include "core/sparse/stored_signals.h"
#include "core/support/parallel.h"
#include "core/support/validation.h"

#include <limits>

namespace patchlab {
namespace {

/// Beyond this depth the chosen atoms are too nearly dependent for float.
constexpr int deepestInFloat = 32;

struct DecaySums {
    explicit DecaySums(int depth)
        : coefficients(Eigen::ArrayXd::Zero(depth)), residuals(coefficients), residualEnergies(coefficients) {}

    /// `stepEnergies` holds the residual energy after each step that was taken.
    void addPatch(double patchEnergy, std::span<double> code, std::span<const double> stepEnergies) {
        if (patchEnergy == 0) {
            return;
        }
        std::ranges::transform(code, code.begin(), [](double x) { return std::abs(x); });
        std::ranges::sort(code, std::greater{});
        const double inverseNorm = 1 / std::sqrt(patchEnergy);
        double remaining = patchEnergy;
        for (int step = 0; step < residuals.size(); ++step) {
            coefficients[step] += step < std::ssize(code) ? code[step] * inverseNorm : 0;
            remaining = step < std::ssize(stepEnergies) ? stepEnergies[step] : remaining;
            residuals[step] += std::sqrt(remaining) * inverseNorm;
            residualEnergies[step] += remaining;
        }
        energy += patchEnergy;
        ++patches;
    }

    void add(const DecaySums& other) {
        coefficients += other.coefficients;
        residuals += other.residuals;
        residualEnergies += other.residualEnergies;
        energy += other.energy;
        patches += other.patches;
    }

    Eigen::ArrayXd coefficients;
    Eigen::ArrayXd residuals;
    Eigen::ArrayXd residualEnergies;
    double energy = 0;
    double patches = 0;
};

DecaySums sumsInFloat(const SignalSource& patches, int chunk, const PackedDictionary& dictionary, int depth) {
    DecaySums sums(depth);
    BlockCoder coder(dictionary, depth);
    std::array<double, deepestInFloat> code{};
    std::array<double, deepestInFloat> energies{};
    patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
        const SparseCodes& codes = coder.pursue(block);
        for (int n = 0; n < block.count; ++n) {
            for (int step = 0; step < codes.steps[n]; ++step) {
                code[step] = codes.coefficients.row(step)[n];
                energies[step] = codes.residualEnergies.row(step)[n];
            }
            sums.addPatch(block.energies[n], std::span(code).first(codes.steps[n]),
                          std::span(energies).first(codes.steps[n]));
        }
    });
    return sums;
}

template <typename Gram>
DecaySums sumsInDouble(const SignalSource& patches, int chunk, const Eigen::MatrixXd& atoms, const Gram& gram,
                       int depth, Coder coder) {
    constexpr double negligible = 1e-12;
    DecaySums sums(depth);
    patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
        for (int n = 0; n < block.count; ++n) {
            const Eigen::VectorXd patch = asMatrix(block.vectors).row(n).cast<double>();
            const double energy = patch.squaredNorm();
            SparseFit fit = sparseFit(coder, atoms.transpose().lazyProduct(patch), energy, gram, depth, negligible);
            sums.addPatch(energy, std::span(fit.coefficients.data(), fit.coefficients.size()), fit.energies);
        }
    });
    return sums;
}

/// In an orthonormal basis the greedy coders take the largest coefficients, and the LASSO shrinks them by the next.
DecaySums sumsOfCosines(const SignalSource& source, int chunk, int depth, Coder coder) {
    DecaySums sums(depth);
    CosineTransform transform(source.dimension());
    source.forEachBlock(0, chunk, [&](const SignalBlock& block) {
        for (int n = 0; n < block.count; ++n) {
            std::vector<double> sizes = transform(std::span(block.vectors.row(n), source.dimension()));
            sizes.push_back(0);
            std::ranges::transform(sizes, sizes.begin(), [](double x) { return std::abs(x); });
            std::ranges::partial_sort(sizes, sizes.begin() + depth + 1, std::greater{});
            const double energy = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0);
            std::vector<double> energies(depth);
            double left = energy;
            double shrinkage = 0;
            for (int step = 0; step < depth; ++step) {
                left = std::max(0.0, left - sizes[step] * sizes[step]);
                shrinkage = coder == Coder::Lasso ? sizes[step + 1] : 0;
                energies[step] = left + (step + 1) * shrinkage * shrinkage;
            }
            Eigen::ArrayXd::Map(sizes.data(), depth) -= shrinkage;
            sums.addPatch(energy, std::span(sizes).first(depth), energies);
        }
    });
    return sums;
}

std::vector<double> toVector(const Eigen::ArrayXd& values) {
    return {values.begin(), values.end()};
}

void requireValid(const DecayOptions& options) {
    requireInRange("depth", options.depth, 1, std::numeric_limits<int>::max());
    requireInRange("patches", options.patches, 1, std::numeric_limits<std::int64_t>::max());
}

Decay summed(const SignalSource& patches, int depth, const std::function<DecaySums(int chunk)>& sumsOf,
             const Progress& progress) {
    DecaySums total(depth);
    parallelReduce(patches.chunkCount(), progress,
                   [&](int chunk) -> Merge { return [&total, sums = sumsOf(chunk)] { total.add(sums); }; });
    if (total.patches == 0) {
        throw Error(patches.meanFree() ? "all measured patches are flat: there is no texture to code"
                                       : "all signals are zero");
    }
    return {toVector(total.coefficients / total.patches), toVector(total.residuals / total.patches),
            toVector((total.residualEnergies / total.energy).sqrt())};
}

Decay decayOf(const SignalSource& patches, const Dictionary& dictionary, const DecayOptions& options,
              const Progress& progress) {
    const int depth = std::min({options.depth, dictionary.atomCount(), dictionary.dimension()});
    if (options.coder == Coder::Omp && depth <= deepestInFloat) {
        const PackedDictionary packed = pack(dictionary);
        return summed(patches, depth, [&](int chunk) { return sumsInFloat(patches, chunk, packed, depth); }, progress);
    }
    const Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>();
    const auto with = [&](const auto& gram) {
        return summed(
            patches, depth, [&](int chunk) { return sumsInDouble(patches, chunk, atoms, gram, depth, options.coder); },
            progress);
    };
    return dictionary.atomCount() > mostAtomsWithGram ? with(atoms.transpose().lazyProduct(atoms))
                                                      : with(Eigen::MatrixXd(atoms.transpose() * atoms).transpose());
}

} // namespace

Decay measureDecay(const Image& image, const Dictionary& dictionary, const DecayOptions& options,
                   const Progress& progress) {
    requireValid(options);
    const PatchShape shape = requireShape(dictionary);
    requireDepth(image, shape.depth);
    return decayOf(
        PatchSource(planesOfDepth(image, image.bounds(), shape.depth, progress), shape, options.patches, 0, progress),
        dictionary, options, progress);
}

Decay measureDecay(const Signals& data, const Dictionary& dictionary, const DecayOptions& options,
                   const Progress& progress) {
    requireValid(options);
    StoredSignals source(data);
    source.requireSuitable(dictionary, 1);
    source.sample(options.patches, 0);
    return decayOf(source, dictionary, options, progress);
}

Decay measureCosineDecay(const Signals& data, const DecayOptions& options, const Progress& progress) {
    requireValid(options);
    StoredSignals source(data);
    source.sample(options.patches, 0);
    const int depth = std::min(options.depth, data.dimension);
    return summed(
        source, depth, [&](int chunk) { return sumsOfCosines(source, chunk, depth, options.coder); }, progress);
}

} // namespace patchlab
