#include "app/cli/command.h"

#include "core/learning/recovery.h"
#include "core/support/error.h"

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
        declareCount(app, "--atoms", options_.atoms, "True atoms (K)");
        declareCount(app, "--sparsity", options_.sparsity, "True atoms per signal (S)");
        declareCount(app, "--signals", options_.signalCount, "Signals per iteration (N)");
        app.add_option("--truth", truth_, "The true dictionary")
            ->check(CLI::IsMember({"dirac-dct", "random"}))
            ->capture_default_str();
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
    }

    ExitStatus run(Console& console) override {
        options_.truth = truth_ == "random" ? Truth::Random : Truth::DiracDct;
        options_.start = parseStart(start_);
        validate(options_);
        if (options_.adaptive) {
            warnOfFewSignals(options_.dimension, options_.signalCount, console);
        }
        Json history = Json::array();
        console.say("iteration    distance        κ  recovered      K    S");
        std::string outcome;
        const auto record = [&](const RecoveryStep& step) {
            history.push_back(toJson(step));
            console.say(fmt::format("{:9} {:11.3g} {:>8} {:10} {:6} {:4}", step.iteration, step.distance,
                                    step.contraction ? fmt::format("{:.3f}", *step.contraction) : "", step.recovered,
                                    step.atoms, step.sparsity));
            outcome = fmt::format("Recovered {} of {} atoms, at distance {:.3g}.", step.recovered, options_.atoms,
                                  step.distance);
        };
        runRecovery(options_, record, console.progress("Learning"));
        console.answer(outcome);
        console.result({{"history", history}});
        return ExitStatus::Success;
    }

private:
    RecoveryOptions options_;
    std::string truth_ = "dirac-dct";
    std::string start_ = "random";
};

} // namespace

std::unique_ptr<Command> recoverCommand() {
    return std::make_unique<RecoverCommand>();
}

} // namespace patchlab::cli
