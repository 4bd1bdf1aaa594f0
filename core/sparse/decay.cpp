#include "core/sparse/decay.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/coders.h"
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

DecaySums sumsInDouble(const SignalSource& patches, int chunk, const Eigen::MatrixXd& atoms,
                       const Eigen::MatrixXd& gram, int depth, Coder coder) {
    constexpr double negligible = 1e-12;
    DecaySums sums(depth);
    patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
        for (int n = 0; n < block.count; ++n) {
            const Eigen::VectorXd patch = asMatrix(block.vectors).row(n).cast<double>();
            const double energy = patch.squaredNorm();
            SparseFit fit =
                sparseFit(coder, atoms.transpose().lazyProduct(patch), energy, gram.transpose(), depth, negligible);
            sums.addPatch(energy, std::span(fit.coefficients.data(), fit.coefficients.size()), fit.energies);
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

Decay decayOf(const SignalSource& patches, const Dictionary& dictionary, const DecayOptions& options,
              const Progress& progress) {
    const int depth = std::min({options.depth, dictionary.atomCount(), dictionary.dimension()});

    DecaySums total(depth);
    const auto sumChunks = [&](const std::function<DecaySums(int)>& sumsOf) {
        parallelReduce(patches.chunkCount(), progress,
                       [&](int chunk) -> Merge { return [&total, sums = sumsOf(chunk)] { total.add(sums); }; });
    };
    if (options.coder == Coder::Omp && depth <= deepestInFloat) {
        const PackedDictionary packed = pack(dictionary);
        sumChunks([&](int chunk) { return sumsInFloat(patches, chunk, packed, depth); });
    } else {
        const Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>();
        const Eigen::MatrixXd gram = atoms.transpose() * atoms;
        sumChunks([&](int chunk) { return sumsInDouble(patches, chunk, atoms, gram, depth, options.coder); });
    }
    if (total.patches == 0) {
        throw Error(patches.meanFree() ? "all measured patches are flat: there is no texture to code"
                                       : "all signals are zero");
    }
    return {toVector(total.coefficients / total.patches), toVector(total.residuals / total.patches),
            toVector((total.residualEnergies / total.energy).sqrt())};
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

} // namespace patchlab
