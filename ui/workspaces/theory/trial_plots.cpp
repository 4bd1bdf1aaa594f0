#include "ui/workspaces/theory/trial_plots.h"

#include "core/workflow/run_names.h"
#include "core/workflow/sweep.h"
#include "ui/views/theme.h"

namespace patchlab::ui {

QStringList trialNames(const std::vector<Experiment::Trial>& trials) {
    std::vector<RecoveryOptions> options(trials.size());
    std::ranges::transform(trials, options.begin(), &Experiment::Trial::options);
    QStringList names;
    std::ranges::transform(distinguishingNames(options), std::back_inserter(names), QString::fromStdString);
    return names;
}

Plot trialPlot(const std::vector<Experiment::Trial>& trials, TrialQuantity quantity) {
    Plot plot{.xLabel = QObject::tr("iteration"), .firstX = 0};
    const QStringList names = trialNames(trials);
    for (int index = 0; const Experiment::Trial& trial : trials) {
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

} // namespace patchlab::ui
