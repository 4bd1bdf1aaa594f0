#include "core/pursuit/supports.h"

#include "core/learning/planted.h"
#include "core/sparse/coders.h"
#include "core/sparse/eigen_views.h"
#include "core/support/parallel.h"
#include "core/support/random.h"
#include "core/support/validation.h"

namespace patchlab {
namespace {

constexpr double widestSpread = 1000;

/// For each coder.
std::array<bool, supportCoders.size()> trySupport(const SupportOptions& options, const Eigen::MatrixXd& gram,
                                                  int sparsity, Random random) {
    constexpr double negligible = 1e-16;
    constexpr double zero = 1e-3 / widestSpread;
    std::vector<int> support;
    Eigen::VectorXd planted = Eigen::VectorXd::Zero(options.atoms);
    while (std::ssize(support) < sparsity) {
        if (const auto atom = static_cast<int>(random.below(options.atoms)); planted[atom] == 0) {
            support.push_back(atom);
            const double size = std::pow(options.spread, -random.uniform());
            planted[atom] = random.below(2) == 0 ? size : -size;
        }
    }
    const Eigen::VectorXd correlations = gram(Eigen::indexing::all, support) * planted(support);
    const double energy = planted.dot(correlations);
    const auto finds = [&](const SparseFit& fit) {
        Eigen::VectorXd found = Eigen::VectorXd::Zero(options.atoms);
        found(fit.atoms) = fit.coefficients;
        return ((found.array().abs() > zero) == (planted.array() != 0)).all();
    };
    return {finds(greedyFit(Coder::Thresholding, correlations, energy, gram, sparsity, negligible)),
            finds(greedyFit(Coder::Omp, correlations, energy, gram, sparsity, negligible)),
            finds(lassoFit(correlations, energy, gram, std::min(options.dimension, options.atoms), negligible))};
}

} // namespace

void validate(const SupportOptions& options) {
    requireInRange("dimension", options.dimension, 2, SupportOptions::largestDimension);
    const bool diracDct = options.truth == Truth::DiracDct;
    requireInRange("atoms", options.atoms, 2, diracDct ? 2 * options.dimension : SupportOptions::mostAtoms,
                   diracDct ? "for spikes and cosines" : "");
    requireInRange("the number of sparsities", options.sparsities.size(), 1, SupportOptions::largestDimension);
    for (const int sparsity : options.sparsities) {
        requireInRange("sparsity", sparsity, 1, std::min(options.dimension, options.atoms));
    }
    requireInRange("trials", options.trials, 1, 1'000'000);
    requireInRange("spread", options.spread, 1, widestSpread);
}

SupportResults findSupports(const SupportOptions& options, const std::function<void(const SupportResults&)>& observer,
                            const Progress& progress) {
    validate(options);
    const Dictionary dictionary = plantedDictionary(options.truth, options.dimension, options.atoms, options.seed);
    const Eigen::MatrixXd atoms = asMatrix(dictionary).cast<double>().colwise().normalized();
    const Eigen::MatrixXd gram = atoms.transpose() * atoms;
    SupportResults results{coherence(dictionary)};
    for (const int sparsity : options.sparsities) {
        std::array<double, supportCoders.size()> counts{};
        parallelReduce(options.trials, progress.step(results.found.size(), options.sparsities.size()), [&](int trial) {
            return [&, found = trySupport(options, gram, sparsity,
                                          Random(options.seed, Stream::Signals, sparsity, trial))] {
                std::ranges::transform(counts, found, counts.begin(), std::plus{});
            };
        });
        std::ranges::transform(counts, results.found.emplace_back().begin(),
                               [&](double count) { return count / options.trials; });
        if (observer) {
            observer(results);
        }
    }
    return results;
}

} // namespace patchlab
