#include "app/cli/learning_options.h"

#include "core/io/dictionary_file.h"
#include "core/learning/advice.h"

namespace patchlab::cli {

void LearningArguments::declare(CLI::App& app, const std::string& sigmaDescription) {
    app_ = &app;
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
    app.add_flag("--whiten", recipe_.whiten, "Even out the frequencies first, as Olshausen and Field did");
    declareSigma(app, recipe_.sigma, sigmaDescription);
    atoms_ = declareCount(app, "--atoms", options.atoms,
                          "Atoms, with the constant one; for signals, their length up to 1024 unless given");
    sparsity_ =
        declareCount(app, "--sparsity", options.sparsity, "Atoms selected per patch (S); --adaptive starts from 1");
    declareCount(app, "--iterations", options.iterations, "Iterations");
    declareCount(app, "--patch", options.patchSize, "The side of a patch, 4 to 16");
    declareCountOrAll(app, "--patches", options.patches, "Patches per iteration (default: all, up to a million)");
    app.add_option("--init", start_, "The start (default: random)")->type_name("random|dct|wavelets|FILE");
    declareSeed(app, options.seed);
    declareVariants(app, options.replace, options.adaptive);
    declareChoice(app, "--learner", options.learner, learnerNames(), "How the atoms are updated");
    declareCount(app, "--refine", options.refine,
                 "Iterations of MOD at the end; 20 for signals unless a learner is named or --adaptive given");
    app.add_flag("--positive", options.positive, "For online: no coefficient is negative, nor any atom for signals");
    app.add_option("--lambda", options.penalty,
                   "For online: the weight of the l1 cost (default: what gives --sparsity)");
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
    validate(recipe);
    return recipe;
}

LearningOptions LearningArguments::forSignals(const Signals& data) const {
    LearningOptions options = recipe_.learning;
    const LearningOptions usual = signalOptions(data.dimension);
    const bool shifts = options.learner == Learner::Convolutional;
    if (shifts && data.recording == 0) {
        throw InvalidOption("convolutional atoms for signals need --window, which is their length");
    }
    if (startNames().contains(start_)) {
        options.start = startNames().at(start_);
    } else if (!start_.empty()) {
        options.start = readSignalAtoms(start_, data.dimension);
    }
    if (const auto* given = std::get_if<Dictionary>(&options.start)) {
        options.atoms = given->atomCount();
    } else if (atoms_->empty()) {
        options.atoms = shifts ? std::min(usual.atoms, usualShapes) : usual.atoms;
    }
    if (sparsity_->empty()) {
        options.sparsity = options.adaptive ? 1 : std::clamp(options.atoms - 1, 1, usual.sparsity);
    }
    if (app_->count("--refine") == 0 && app_->count("--learner") == 0 && !options.adaptive && options.iterations > 0) {
        options.refine = usual.refine;
    }
    return options;
}

} // namespace patchlab::cli
