#include "core/workflow/command_lines.h"

#include "core/workflow/record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace patchlab {
namespace {

std::string shellWord(const std::string& text) {
    std::string quoted = "'";
    for (const char character : text) {
        quoted += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
    }
    const auto harmless = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("/._-").find(c) != std::string::npos;
    };
    return std::ranges::all_of(text, harmless) ? text : quoted + "'";
}

std::string learningFlags(const RunRecord& run) {
    const Recipe& recipe = run.settings.recipe;
    const LearningOptions& options = recipe.learning;
    // An adaptive run's schedule depends on how many iterations were planned.
    const bool stopped = run.unfinished() && !run.history.empty();
    const bool patches = recipe.window == 0;
    return fmt::format(
        "{}--atoms {} --sparsity {} --iterations {}{} --patches {} --init {} --seed {}{}{}{}{}{}{}{}{}",
        patches ? fmt::format("--preset {}{} ", nameOf(recipe.preset, presetNames()),
                              recipe.prefilter ? " --prefilter" : (recipe.whiten ? " --whiten" : ""))
                : "",
        options.atoms, options.sparsity, options.iterations,
        patches ? fmt::format(" --patch {}", options.patchSize) : "", options.patches,
        nameOf(std::get<Start>(options.start), startNames()), options.seed, options.replace ? " --replace" : "",
        options.adaptive ? " --adaptive" : "", recipe.spaceTime ? " --space-time" : (options.colour ? " --colour" : ""),
        options.learner == Learner::Itkrm ? "" : " --learner " + nameOf(options.learner, learnerNames()),
        options.refine > 0 || !patches ? fmt::format(" --refine {}", options.refine) : "",
        options.positive ? " --positive" : "", options.penalty ? fmt::format(" --lambda {}", *options.penalty) : "",
        stopped ? fmt::format(" --stop-after {}", run.history.latest().iteration) : "");
}

} // namespace

std::string commandLines(const std::filesystem::path& image, std::optional<int> page, const RunRecord& run,
                         const std::string& stem) {
    const RunSettings& settings = run.settings;
    const auto file = [&](std::string_view ending) { return shellWord(fmt::format("./{}{}", stem, ending)); };
    const std::string maskFlag = settings.mask.any() ? " --mask " + file("-mask.png") : "";
    std::string lines = maskFlag.empty() ? "" : "# Save the mask first, under the name that follows --mask.\n";
    std::filesystem::path noisy = image;
    std::string input = shellWord(image.string());
    std::string pageFlag = settings.recipe.window > 0 ? fmt::format(" --window {}", settings.recipe.window)
                           : page                     ? fmt::format(" --page {}", *page + 1)
                                                      : "";
    const std::string clean = input + pageFlag;
    const std::string sigmaFlag = settings.addedSigma > 0 ? fmt::format(" --sigma {}", settings.addedSigma) : "";
    const bool added = settings.addedSigma > 0 || settings.addedBlur > 0;
    if (added && settings.recipe.spaceTime) {
        return "# No command adds the noise that these space-time atoms were learned from. Run again without noise.\n";
    }
    if (added) {
        lines += fmt::format("patchlab-cli add-noise {}{} -o {} --sigma {}{}\n", input, pageFlag, file("-noisy.tif"),
                             settings.addedSigma,
                             settings.addedBlur > 0 ? fmt::format(" --blur {}", settings.addedBlur) : "");
        input = file("-noisy.tif");
        noisy = "./" + stem + "-noisy.tif";
        pageFlag.clear();
    }
    const std::string dictionary = file(".npy");
    if (std::holds_alternative<Dictionary>(settings.recipe.learning.start)) {
        lines += "# This run's dictionary was loaded, not learned. Save it first, under the name that is suggested.\n";
    } else {
        lines += fmt::format("patchlab-cli learn {}{} -o {} {}{}{}\n", input, pageFlag, dictionary, learningFlags(run),
                             settings.recipe.preset == Preset::Denoising ? sigmaFlag : "", maskFlag);
    }
    lines += fmt::format("patchlab-cli decay {} --dictionary {} --depth {}{} -o {}\n", clean, dictionary,
                         settings.depth, settings.recipe.whiten ? " --whiten" : "", file("-decay.csv"));
    if (settings.recipe.window > 0) {
        return lines;
    }
    DenoiseOptions denoising = denoisingOf(settings, Dictionary());
    denoising.across = pageFlag.empty() ? Across::Auto : Across::None;
    return lines +
           commandLine(noisy, "./" + stem + "-denoised.tif", {denoising},
                       {{"dictionary", stem + ".npy"}, {"mask", stem + "-mask.png"}}) +
           "\n";
}

std::string commandLine(const RecoveryOptions& options) {
    const auto optional = [](const char* flag, const std::optional<int>& value) {
        return value ? fmt::format(" {} {}", flag, *value) : "";
    };
    return fmt::format(
        "patchlab-cli recover --dimension {} --atoms {} --sparsity {} --signals {} --truth {} --noise {} "
        "--decay {} --start {}{}{} --iterations {} --seed {}{}{}\n",
        options.dimension, options.atoms, options.sparsity, options.signalCount, nameOf(options.truth, truthNames()),
        options.noise, options.decay,
        options.start ? fmt::format("{}:{}", options.start->truth, options.start->noise) : "random",
        optional("--start-atoms", options.startAtoms), optional("--start-sparsity", options.startSparsity),
        options.iterations, options.seed, options.replace ? " --replace" : "", options.adaptive ? " --adaptive" : "");
}

std::string commandLine(const SupportOptions& options) {
    return fmt::format(
        "patchlab-cli pursue --dimension {} --atoms {} --sparsity {} --trials {} --truth {} --spread {} --seed {}\n",
        options.dimension, options.atoms, fmt::join(options.sparsities, ","), options.trials,
        nameOf(options.truth, truthNames()), options.spread, options.seed);
}

std::string commandLine(const PhaseDiagram& diagram) {
    std::string line = commandLine(diagram.base);
    line.pop_back();
    for (const PhaseAxis& axis : diagram.axes) {
        line += fmt::format(" --vary {}={}", axis.name, fmt::join(axis.values, ","));
    }
    return fmt::format("{} --seeds {}\n", line, diagram.seeds);
}

std::string commandLine(const std::filesystem::path& input, const std::filesystem::path& output,
                        const Settings& settings, const std::map<std::string_view, std::filesystem::path>& files) {
    const auto pathOf = [&](const Parameter& file) { return shellWord(("." / files.at(file.name)).string()); };
    return fmt::format("patchlab-cli denoise {} -o {} {}", shellWord(input.string()), shellWord(output.string()),
                       settingsFlags(settings, pathOf));
}

} // namespace patchlab
