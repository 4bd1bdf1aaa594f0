#include "app/cli/learning_options.h"

#include "core/io/dictionary_file.h"
#include "core/support/validation.h"

namespace patchlab::cli {

void LearningArguments::declare(CLI::App& app, const std::string& sigmaDescription) {
    LearningOptions& options = recipe_.learning;
    // Options take effect in the order of their declaration, so those after the preset override it.
    const auto applyPreset = [this](const std::string& name) {
        recipe_.preset = presetNames().at(name);
        recipe_.learning = presetOptions(recipe_.preset);
    };
    app.add_option_function<std::string>("--preset", applyPreset, "denoising learns what denoise would")
        ->check(CLI::IsMember(presetNames()))
        ->default_str("paper");
    app.add_flag("--prefilter", recipe_.prefilter,
                 "With --preset denoising: learn on a first result, so that the atoms hold no noise");
    declareSigma(app, recipe_.sigma, sigmaDescription);
    atoms_ = declareCount(app, "--atoms", options.atoms,
                          "Atoms, with the constant one; for signals, their length unless given");
    sparsity_ =
        declareCount(app, "--sparsity", options.sparsity, "Atoms selected per patch (S); --adaptive starts from 1");
    declareCount(app, "--iterations", options.iterations, "Iterations");
    declareCount(app, "--patch", options.patchSize, "The side of a patch, 4 to 16");
    declareCountOrAll(app, "--patches", options.patches, "Patches per iteration (default: all, up to a million)");
    app.add_option("--init", start_, "The start (default: random)")->type_name("random|dct|FILE");
    declareSeed(app, options.seed);
    declareVariants(app, options.replace, options.adaptive);
    declareChoice(app, "--learner", options.learner, learnerNames(), "How the atoms are updated");
    CLI::Option* colour = app.add_flag("--colour", options.colour, "Learn colour atoms, not those of the brightness");
    app.add_flag("--space-time", recipe_.spaceTime, "Learn atoms that span the five frames around the page")
        ->excludes(colour);
}

Recipe LearningArguments::recipe() const {
    Recipe recipe = recipe_;
    if (startNames().contains(start_)) {
        recipe.learning.start = startNames().at(start_);
    } else if (!start_.empty()) {
        recipe.learning.start = readDictionary(start_);
    }
    if (recipe.learning.adaptive && sparsity_->empty()) {
        recipe.learning.sparsity = 1;
    }
    if (recipe.prefilter && recipe.preset != Preset::Denoising) {
        throw InvalidOption("--prefilter needs --preset denoising");
    }
    validate(recipe.learning);
    return recipe;
}

LearningOptions LearningArguments::forSignals(int dimension) const {
    LearningOptions options = recipe_.learning;
    options.atoms = atoms_->empty() ? std::min(dimension, maxAtoms) : options.atoms;
    if (sparsity_->empty()) {
        options.sparsity =
            options.adaptive ? 1 : std::clamp(std::min(dimension, options.atoms) - 1, 1, options.sparsity);
    }
    if (start_ == "dct") {
        const Dictionary basis = cosineBasis(dimension);
        requireInRange("atoms", options.atoms, 1, basis.atomCount(), "to start from the DCT");
        const std::span<const float> lowest = basis.values().first(std::size_t{1} * options.atoms * dimension);
        options.start = Dictionary(dimension, {lowest.begin(), lowest.end()});
    } else if (!start_.empty() && start_ != "random") {
        options.start = readSignalAtoms(start_, dimension);
    }
    return options;
}

} // namespace patchlab::cli
