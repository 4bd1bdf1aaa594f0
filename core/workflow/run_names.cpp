#include "core/workflow/run_names.h"

#include "core/io/csv.h"
#include "core/learning/learners.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace patchlab {
namespace {

struct Trait {
    std::string column;
    CsvCell value;
    std::string words;
};

/// The most telling come first.
std::vector<Trait> traitsOf(const RunSettings& run) {
    const LearningOptions& options = run.recipe.learning;
    const auto number = [](const char* column, std::string_view form, auto value) {
        return Trait{column, static_cast<double>(value), fmt::format(fmt::runtime(form), value)};
    };
    const auto word = [](const char* column, const std::string& value, std::string_view ending = {}) {
        return Trait{column, value, value + std::string(ending)};
    };
    const auto* start = std::get_if<Start>(&options.start);
    const std::string from =
        start == nullptr ? "Loaded" : std::array{"Random", "DCT", "Wavelet"}.at(static_cast<int>(*start));
    const std::string variant = options.adaptive ? "Adaptive" : "Replacing";
    return {word("learner", options.iterations == 0               ? from + " atoms"
                            : options.adaptive || options.replace ? variant
                                                                  : std::string(learnerOf(options.learner).title)),
            number("sparsity", "S = {}", options.sparsity),
            number("atoms", "K = {}", options.atoms),
            word("atom kind", run.recipe.spaceTime ? "space-time" : (options.colour ? "colour" : "grey")),
            number("sigma", "σ = {}", run.addedSigma),
            number("blur", "blur {}", run.addedBlur),
            number("missing pixels", "{} missing", run.mask.missingCount()),
            number("patch", "{0}×{0}", options.patchSize),
            word("start", from, " start"),
            word("preset", nameOf(run.recipe.preset, presetNames()), " preset"),
            number("iterations", "{} iterations", options.iterations),
            number("patches", "{} patches", options.patches),
            number("seed", "seed {}", options.seed),
            word("method", nameOf(run.method, methodNames())),
            number("depth", "depth {}", run.depth),
            word("learned on", run.recipe.prefilter ? "first result" : "input"),
            number("refine", "{} of MOD", options.refine),
            word("signs", options.positive ? "positive" : "signed"),
            word("filter", run.recipe.whiten ? "whitened" : "unfiltered"),
            number("window", "length {}", run.recipe.window)};
}

/// Each run's words for its settings, of which the last is its name if no setting tells the runs apart.
std::vector<std::string> namesFrom(const std::vector<std::vector<std::string>>& words) {
    const auto distinct = [](const std::vector<std::string>& list) {
        return std::set(list.begin(), list.end()).size();
    };
    std::vector<std::string> names(words.size());
    for (std::size_t trait = 0; !words.empty() && trait < words.front().size(); ++trait) {
        std::vector<std::string> longer = names;
        for (std::size_t i = 0; i < names.size(); ++i) {
            longer[i] += (names[i].empty() ? "" : ", ") + words[i][trait];
        }
        names = distinct(longer) > distinct(names) ? longer : names;
    }
    std::multiset<std::string> seen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = names[i].empty() ? words[i].back() : names[i];
        if (const std::size_t copies = seen.count(*seen.insert(names[i])); copies > 1) {
            names[i] += fmt::format(" ({})", copies);
        }
    }
    return names;
}

} // namespace

std::vector<std::string> distinguishingNames(std::span<const RunSettings> runs) {
    std::vector<std::vector<std::string>> words;
    for (const RunSettings& run : runs) {
        std::vector<std::string>& own = words.emplace_back();
        std::ranges::transform(traitsOf(run), std::back_inserter(own), &Trait::words);
        own.push_back(own[own[0] == titleOf(Learner::Itkrm) ? 1 : 0]);
    }
    return namesFrom(words);
}

std::vector<std::string> distinguishingNames(std::span<const RecoveryOptions> runs) {
    std::vector<std::vector<std::string>> words;
    for (const RecoveryOptions& run : runs) {
        const char* variant = run.adaptive ? "Adaptive" : (run.replace ? "Replacing" : "Plain");
        words.push_back({variant, fmt::format("S = {}", run.sparsity), fmt::format("K = {}", run.atoms),
                         fmt::format("d = {}", run.dimension), fmt::format("N = {}", run.signalCount),
                         fmt::format("ρ = {}", run.noise), fmt::format("β = {}", run.decay),
                         run.start ? fmt::format("from {:.2g}", distanceOf(*run.start)) : "from random",
                         fmt::format("assumed S = {}", run.startSparsity.value_or(run.sparsity)),
                         fmt::format("assumed K = {}", run.startAtoms.value_or(run.atoms)),
                         run.truth == Truth::Random ? "random truth" : "Dirac, DCT", fmt::format("seed {}", run.seed),
                         variant});
    }
    return namesFrom(words);
}

int sharedDepth(std::span<const RunRecord* const> runs) {
    int wanted = 1;
    int measured = std::numeric_limits<int>::max();
    for (const RunRecord* run : runs) {
        if (run->measurements) {
            wanted = std::max(wanted, run->history.latest().sparsity);
            measured = std::min(measured, static_cast<int>(run->measurements->decay.errors.size()));
        }
    }
    return std::min(wanted, measured);
}

std::string runsCsv(std::span<const RunRecord> runs) {
    std::vector<const RunRecord*> all(runs.size());
    std::ranges::transform(runs, all.begin(), [](const RunRecord& run) { return &run; });
    const int depth = sharedDepth(all);
    std::vector<CsvRow> rows{{"name"}};
    std::ranges::transform(traitsOf({}), std::back_inserter(rows[0]), &Trait::column);
    rows[0].insert(rows[0].end(), {"iterations done", "final atoms", fmt::format("error at {}", depth), "coherence",
                                   "seconds", "psnr", "ssim"});
    for (const RunRecord& run : runs) {
        CsvRow& row = rows.emplace_back(CsvRow{run.name});
        std::ranges::transform(traitsOf(run.settings), std::back_inserter(row), &Trait::value);
        const auto& measured = run.measurements;
        for (const double figure :
             {1.0 * run.history.latest().iteration, 1.0 * run.history.latest().dictionary.atomCount(),
              measured ? measured->decay.errors.at(depth - 1) : NAN, measured ? measured->coherence : NAN,
              run.learningSeconds, run.quality ? run.quality->psnr : NAN, run.quality ? run.quality->ssim : NAN}) {
            std::isnan(figure) ? row.emplace_back() : row.emplace_back(figure);
        }
    }
    return rowsToCsv(rows);
}

} // namespace patchlab
