#include "core/workflow/sweep.h"

#include "core/image/mask_editing.h"
#include "core/image/quality.h"
#include "core/io/csv.h"
#include "core/noise/sigma.h"
#include "core/sparse/inspection.h"
#include "core/sparse/signal_rows.h"
#include "core/support/parsing.h"
#include "core/support/validation.h"

#include <cmath>
#include <sstream>

namespace patchlab {
namespace {

template <typename Number>
void parseInto(Number& target, const std::string& text) {
    const std::optional<Number> value = parseWhole<Number>(text);
    target = value ? *value : throw InvalidOption(fmt::format("cannot sweep over {}: it is not such a number", text));
}

template <auto Field>
void setLearningField(RunSettings& run, const std::string& value) {
    parseInto(run.recipe.learning.*Field, value);
}

constexpr std::array<SweepParameter, 7> allSweepParameters{{
    {"sparsity", "S", "1, 2, 3, 5", setLearningField<&LearningOptions::sparsity>},
    {"atoms", "K", "32, 64, 128, 256", setLearningField<&LearningOptions::atoms>},
    {"patch", "p", "4, 6, 8, 12", setLearningField<&LearningOptions::patchSize>},
    {"sigma", "σ", "5, 15, 25, 50",
     [](RunSettings& run, const std::string& value) { parseInto(run.addedSigma, value); }},
    {"patches", "N", "1000, 10000, 100000",
     [](RunSettings& run, const std::string& value) {
         parseInto(run.recipe.learning.patches, value == "all" ? std::to_string(allPatches) : value);
     }},
    {"learner", "learner", "itkrm, ksvd, mod",
     [](RunSettings& run, const std::string& value) {
         run.recipe.learning.learner = learnerNames().contains(value)
                                           ? learnerNames().at(value)
                                           : throw InvalidOption(fmt::format("there is no learner {}", value));
         if (run.recipe.window > 0) { // As on the command line, a named learner is not refined.
             run.recipe.learning.refine = 0;
         }
     }},
    {"seed", "seed", "0, 1, 2, 3", setLearningField<&LearningOptions::seed>},
}};

const SweepParameter& sweepParameter(std::string_view name) {
    return parameterToVary(sweepParameters(), name);
}

SweepPoint measurePoint(const Image& clean, const RunSettings& settings, int depth, const Progress& progress) {
    SweepPoint point{.seed = settings.recipe.learning.seed};
    const bool spoilt = settings.damaged();
    const Image noisy =
        spoilt ? withGaps(withAddedDamage(clean, settings.addedSigma, settings.addedBlur, progress.silent()),
                          settings.mask)
               : Image();
    const Image& input = spoilt ? noisy : clean;
    const auto note = [&](const Iterate& /*iterate*/, const CurvePoint& latest) {
        point.seconds = latest.seconds;
        point.error = latest.error;
    };
    const Dictionary atoms = learnForRun(clean, input, settings, note, progress).dictionary;
    const bool shifts = settings.recipe.learning.learner == Learner::Convolutional; // OMP would not shift them.
    if (!shifts) {
        point.error = decayIn(clean, settings.recipe, atoms, {.depth = depth}, progress.silent()).errors.back();
    }
    if (settings.recipe.window > 0) {
        const auto [least, most] = std::ranges::minmax(clean.samples());
        const int sparsity = std::min({depth, atoms.atomCount(), atoms.dimension()});
        point.psnr = psnr(clean, rebuildSignals(clean, atoms, sparsity, shifts, progress.silent()), most - least);
        return point;
    }
    const Image result = spoilt ? denoise(input, denoisingOf(settings, atoms), progress.silent()).image
                                : rebuildImage(clean, atoms, depth, progress.silent());
    point.psnr = qualityOf(clean, result, progress.silent()).psnr;
    return point;
}

} // namespace

std::span<const SweepParameter> sweepParameters() {
    return allSweepParameters;
}

std::vector<std::string> splitValues(std::string_view list) {
    std::string spaced(list);
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream words(spaced);
    return {std::istream_iterator<std::string>(words), {}};
}

std::vector<SweepPoint> runSweep(const Image& clean, const Sweep& sweep,
                                 const std::function<void(const SweepPoint&)>& observer, const Progress& progress) {
    const SweepParameter& parameter = sweepParameter(sweep.parameter);
    requireInRange("the number of values", std::ssize(sweep.values), 1, 1000);
    if (sweep.base.recipe.spaceTime) {
        throw InvalidOption("a sweep cannot use space-time atoms");
    }
    if (sweep.base.recipe.window > 0 && (parameter.name == "patch" || parameter.name == "sigma")) {
        throw InvalidOption(fmt::format("{} is for images, and these are signals", parameter.name));
    }
    requireInRange("seeds", sweep.seeds, 1, 1000);
    std::vector<RunSettings> runs(sweep.values.size(), sweep.base);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        parameter.set(runs[i], sweep.values[i]);
        requireValidSigma(runs[i].addedSigma);
        validate(runs[i].recipe);
    }
    const int seeds = parameter.name == "seed" ? 1 : sweep.seeds;
    std::vector<SweepPoint> points;
    for (int value = 0; value < std::ssize(runs); ++value) {
        for (int seed = 0; seed < seeds; ++seed, ++runs[value].recipe.learning.seed) {
            points.push_back(measurePoint(clean, runs[value], sweep.base.recipe.learning.sparsity,
                                          progress.step(points.size(), runs.size() * seeds)));
            points.back().value = value;
            observer(points.back());
        }
    }
    return points;
}

Spread spreadOf(std::span<const std::pair<int, double>> samples, std::size_t count) {
    const std::vector<double> unknown(count, NAN);
    Spread spread{unknown, unknown, unknown};
    std::vector<int> seen(count);
    for (const auto& [index, value] : samples) {
        spread.mean.at(index) = ++seen.at(index) == 1 ? value : std::lerp(spread.mean[index], value, 1.0 / seen[index]);
        spread.lowest[index] = std::fmin(spread.lowest[index], value);
        spread.highest[index] = std::fmax(spread.highest[index], value);
    }
    return spread;
}

Spread spreadOf(const Sweep& sweep, std::span<const SweepPoint> points, double SweepPoint::* figure) {
    std::vector<std::pair<int, double>> samples(points.size());
    std::ranges::transform(points, samples.begin(),
                           [&](const SweepPoint& point) { return std::pair(point.value, point.*figure); });
    return spreadOf(samples, sweep.values.size());
}

std::string sweepCsv(const Sweep& sweep, std::span<const SweepPoint> points) {
    const bool overSeeds = sweep.parameter == "seed";
    std::vector<CsvRow> rows{{std::string(sweepParameter(sweep.parameter).name), "seed", "error", "psnr", "seconds"}};
    for (const SweepPoint& point : points) {
        rows.push_back(
            {sweep.values.at(point.value), std::to_string(point.seed), point.error, point.psnr, point.seconds});
    }
    for (CsvRow& row : rows) {
        row.erase(row.begin(), row.begin() + (overSeeds ? 1 : 0));
    }
    return rowsToCsv(rows);
}

} // namespace patchlab
