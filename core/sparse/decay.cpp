#include "core/sparse/decay.h"

#include "core/image/patch_source.h"
#include "core/image/planes.h"
#include "core/kernels/grid_eigen.h"
#include "core/kernels/plain_pursuit.h"
#include "core/sparse/block_coder.h"
#include "core/sparse/eigen_views.h"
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
            if (step < std::ssize(code)) {
                coefficients[step] += code[step] * inverseNorm;
                remaining = stepEnergies[step];
            }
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
            sums.addPatch(block.energies[n], std::span(code).first(codes.steps[n]), energies);
        }
    });
    return sums;
}

DecaySums sumsInDouble(const SignalSource& patches, int chunk, const Eigen::MatrixXd& atoms,
                       const Eigen::MatrixXd& gram, int depth) {
    constexpr double negligible = 1e-12;
    DecaySums sums(depth);
    std::vector<double> energies(depth);
    patches.forEachBlock(0, chunk, [&](const SignalBlock& block) {
        for (int n = 0; n < block.count; ++n) {
            const Eigen::VectorXd patch = asMatrix(block.vectors).row(n).cast<double>();
            const double energy = patch.squaredNorm();
            GrowingFit<double> fit(atoms.transpose().lazyProduct(patch), energy, depth);
            while (fit.steps() < depth && fit.residualEnergy() > negligible * energy &&
                   fit.add(fit.bestAtom(), gram.transpose(), negligible)) {
                energies[fit.steps() - 1] = fit.residualEnergy();
            }
            Eigen::VectorXd code = fit.coefficients();
            sums.addPatch(energy, std::span(code.data(), code.size()), energies);
        }
    });
    return sums;
}

std::vector<double> toVector(const Eigen::ArrayXd& values) {
    return {values.begin(), values.end()};
}

} // namespace

Decay measureDecay(const Image& image, const Dictionary& dictionary, const DecayOptions& options,
                   const Progress& progress) {
    requireInRange("depth", options.depth, 1, std::numeric_limits<int>::max());
    requireInRange("patches", options.patches, 1, std::numeric_limits<std::int64_t>::max());
    const PatchShape shape = requireShape(dictionary);
    requireDepth(image, shape.depth);
    const PatchSource patches(planesOfDepth(image, image.bounds(), shape.depth, progress), shape, options.patches, 0,
                              progress);
    const int depth = std::min({options.depth, dictionary.atomCount(), dictionary.dimension()});

    DecaySums total(depth);
    const auto sumChunks = [&](const std::function<DecaySums(int)>& sumsOf) {
        parallelReduce(patches.chunkCount(), progress,
                       [&](int chunk) -> Merge { return [&total, sums = sumsOf(chunk)] { total.add(sums); }; });
    };
    if (depth <= deepestInFloat) {
        const PackedDictionary packed = pack(dictionary);
        sumChunks([&](int chunk) { return sumsInFloat(patches, chunk, packed, depth); });
    } else {
        const Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>();
        const Eigen::MatrixXd gram = atoms.transpose() * atoms;
        sumChunks([&](int chunk) { return sumsInDouble(patches, chunk, atoms, gram, depth); });
    }
    if (total.patches == 0) {
        throw Error("all measured patches are flat: there is no texture to code");
    }
    return {toVector(total.coefficients / total.patches), toVector(total.residuals / total.patches),
            toVector((total.residualEnergies / total.energy).sqrt())};
}

} // namespace patchlab
