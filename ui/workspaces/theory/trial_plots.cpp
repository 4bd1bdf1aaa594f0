#include "ui/workspaces/theory/trial_plots.h"

#include "core/workflow/run_names.h"
#include "core/workflow/sweep.h"
#include "ui/views/theme.h"
#include "ui/workspaces/captions.h"

namespace patchlab::ui {

QStringList trialNames(const std::vector<Trial>& trials) {
    std::vector<RecoveryOptions> options(trials.size());
    std::ranges::transform(trials, options.begin(), &Trial::options);
    QStringList names;
    std::ranges::transform(distinguishingNames(options), std::back_inserter(names), QString::fromStdString);
    return names;
}

Plot trialPlot(const std::vector<Trial>& trials, TrialQuantity quantity) {
    Plot plot{.xLabel = QObject::tr("iteration"), .firstX = 0};
    const QStringList names = trialNames(trials);
    for (int index = 0; const Trial& trial : trials) {
        std::vector<std::pair<int, double>> samples;
        for (const std::vector<RecoveryStep>& steps : trial.seeds) {
            for (const RecoveryStep& step : steps) {
                samples.emplace_back(step.iteration, quantity(trial, step));
            }
        }
        const Spread spread = spreadOf(samples, trial.options.iterations + 1);
        Curve& curve = plot.curves.emplace_back(Curve{names[index], seriesColour(index), spread.mean});
        if (trial.seeds.size() > 1) {
            curve.lowest = spread.lowest;
            curve.highest = spread.highest;
        }
        ++index;
    }
    return plot;
}

Numbers trialNumbers(const std::vector<Trial>& trials, int iteration) {
    Numbers all{{"iteration", QString::number(iteration)}};
    for (const char* name : {"K", "first distance", "distance", "recovered", "floor"}) {
        all[name] = unknownNumber();
    }
    if (!trials.empty() && !trials.back().steps().empty()) {
        const Trial& trial = trials.back();
        const RecoveryStep& step = trial.steps()[std::min<std::size_t>(iteration, trial.steps().size() - 1)];
        const auto text = [](double value) {
            return QString::number(value, 'f', std::max(2, 1 - qFloor(std::log10(value + 1e-12))));
        };
        all.insert({{"K", QString::number(trial.options.atoms)},
                    {"first distance", text(trial.steps().front().distance)},
                    {"distance", text(step.distance)},
                    {"recovered", QString::number(step.recovered)},
                    {"floor", text(trial.floor)}});
    }
    return all;
}

} // namespace patchlab::ui
