#include "app/cli/command.h"

#include "core/io/atomic_file.h"
#include "core/io/csv.h"
#include "core/learning/adaptivity.h"
#include "core/workflow/phase_diagram.h"

#include <fmt/format.h>

namespace patchlab::cli {
namespace {

std::optional<StartMix> parseStart(const std::string& text) {
    if (text == "random") {
        return std::nullopt;
    }
    const std::size_t colon = text.find(':');
    const auto truth = parseWhole<double>(text.substr(0, colon));
    const auto noise = colon == std::string::npos ? std::nullopt : parseWhole<double>(text.substr(colon + 1));
    if (!truth || !noise) {
        throw InvalidOption(fmt::format("start must be random or a ratio such as 1:4, not {}", text));
    }
    return StartMix{*truth, *noise};
}

Json toJson(const RecoveryStep& step) {
    const auto scaled = [](const Scaled& quantity) {
        return Json{{"value", quantity.value}, {"scale", quantity.scale}};
    };
    return {{"distance", step.distance},
            {"recovered", step.recovered},
            {"atoms", step.atoms},
            {"sparsity", step.sparsity},
            {"contraction", step.contraction ? Json(*step.contraction) : Json()},
            {"coherence", scaled(step.coherence)},
            {"operator_norm_squared", scaled(step.operatorNorm)},
            {"dominance", scaled(step.dominance)}};
}

class RecoverCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"recover", "Plant a dictionary and watch ITKrM recover it", "--start 1:1 --iterations 5"};
    }

    void declare(CLI::App& app) override {
        declareCount(app, "--dimension", options_.dimension, "The length of a signal (d)");
        atoms_ = declareCount(app, "--atoms", options_.atoms, "True atoms (K)");
        sparsity_ = declareCount(app, "--sparsity", options_.sparsity, "True atoms per signal (S)");
        declareCount(app, "--signals", options_.signalCount, "Signals per iteration (N)");
        declareChoice(app, "--truth", options_.truth, truthNames(), "The true dictionary");
        app.add_option("--noise", options_.noise, "The deviation of the noise in each entry")->capture_default_str();
        app.add_option("--decay", options_.decay, "Coefficients fall as βⁱ, with β from this to 0.1 more")
            ->capture_default_str();
        app.add_option("--start", start_, "Random, or A parts truth to B parts noise")
            ->type_name("random|A:B")
            ->capture_default_str();
        declareCount(app, "--start-atoms", options_.startAtoms,
                     "The learner's K (default: the truth's, or d if adaptive)");
        declareCount(app, "--start-sparsity", options_.startSparsity,
                     "The learner's S (default: the truth's, or 1 if adaptive)");
        declareCount(app, "--iterations", options_.iterations, "Iterations");
        declareVariants(app, options_.replace, options_.adaptive);
        declareSeed(app, options_.seed);
        CLI::Option* vary =
            app.add_option("--vary", varied_,
                           "Once or twice, for a phase diagram: sparsity, signals, atoms, dimension or noise")
                ->type_name("NAME=A,B,C")
                ->allow_extra_args(false);
        declareCount(app, "--seeds", seeds_, "Runs for each cell of the diagram")->needs(vary);
        app.add_option("-o,--output", output_, "Save the cells, or else the iterations")->type_name("CSV");
        declareOverwrite(app, overwrite_);
    }

    ExitStatus run(Console& console) override {
        options_.start = parseStart(start_);
        // Where the usual K and S cannot be, they follow the dimension.
        if (atoms_->empty() && options_.truth == Truth::DiracDct &&
            options_.atoms > std::int64_t{2} * options_.dimension) {
            options_.atoms = 3 * options_.dimension / 2;
        }
        if (sparsity_->empty() && options_.sparsity > std::min(options_.dimension, options_.atoms)) {
            options_.sparsity = 1;
        }
        std::optional<AtomicFile> table;
        if (!output_.empty()) {
            table.emplace(output_, overwrite_);
        }
        Json result;
        const std::string csv = varied_.empty() ? runOnce(console, result) : runDiagram(console, result);
        if (table) {
            table->append(csv);
            table->commit();
        }
        console.result(result);
        return ExitStatus::Success;
    }

private:
    /// Both fill `result`, and return the table.
    std::string runOnce(Console& console, Json& result) const {
        validate(options_);
        if (const auto few = tooFewToAdapt(options_.dimension, options_.signalCount); few && options_.adaptive) {
            console.warn(*few);
        }
        const Progress progress = console.progress("Learning");
        const double floor = distanceFloor(options_, progress.silent());
        std::vector<CsvRow> rows{{"iteration", "distance", "recovered", "atoms", "sparsity"}};
        console.say("iteration    distance        κ  recovered      K    S");
        RecoveryStep last;
        const auto record = [&](const RecoveryStep& step) {
            result["history"].push_back(toJson(step));
            rows.push_back(
                {1.0 * step.iteration, step.distance, 1.0 * step.recovered, 1.0 * step.atoms, 1.0 * step.sparsity});
            const std::string contraction = !step.contraction ? ""
                                            : isAtFloor(last.distance, floor)
                                                ? "at floor"
                                                : fmt::format("{:.3f}", *step.contraction);
            console.say(fmt::format("{:9} {:11.3g} {:>8} {:10} {:6} {:4}", step.iteration, step.distance, contraction,
                                    step.recovered, step.atoms, step.sparsity));
            last = step;
        };
        runRecovery(options_, record, progress);
        console.answer(fmt::format("Recovered {} of {} atoms, at distance {:.3g}.", last.recovered, options_.atoms,
                                   last.distance));
        return rowsToCsv(rows);
    }

    std::string runDiagram(Console& console, Json& result) const {
        PhaseDiagram diagram{.base = options_, .seeds = seeds_};
        for (const std::string& text : varied_) {
            const auto [name, list] = splitVaried(text);
            diagram.axes.push_back(phaseAxis(name, list));
        }
        const auto tell = [&](int index, const PhaseCell& cell) {
            Json entry;
            std::string place;
            for (std::size_t axis = 0; const double value : diagram.valuesAt(index)) {
                const std::string& name = diagram.axes[axis++].name;
                entry[name] = phaseParameter(name).whole ? Json(std::lround(value)) : Json(value);
                place += fmt::format("{}{} {}", place.empty() ? "" : ", ", name, value);
            }
            entry.update({{"recovered", cell.recovered}, {"distance", cell.distance}});
            result["cells"].push_back(entry);
            console.answer(
                fmt::format("{}: {:.0f}% recovered, at distance {:.3g}", place, 100 * cell.recovered, cell.distance));
        };
        return phaseCsv(diagram, runPhaseDiagram(diagram, tell, console.progress("Recovering")));
    }

    const CLI::Option* atoms_ = nullptr;
    const CLI::Option* sparsity_ = nullptr;
    std::vector<std::string> varied_;
    int seeds_ = 1;
    std::string output_;
    bool overwrite_ = false;
    RecoveryOptions options_;

    std::string start_ = "random";
};

} // namespace

std::unique_ptr<Command> recoverCommand() {
    return std::make_unique<RecoverCommand>();
}

} // namespace patchlab::cli
