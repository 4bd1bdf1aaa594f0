#pragma once

#include "ui/model/experiment.h"
#include "ui/views/plot.h"

namespace patchlab::ui {

/// For each trial, the settings in which it differs from the others.
[[nodiscard]] QStringList trialNames(const std::vector<Experiment::Trial>& trials);

using TrialQuantity = double (*)(const Experiment::Trial&, const RecoveryStep&);

/// One curve for each trial: the mean over its seeds, in a band from the lowest to the highest.
[[nodiscard]] Plot trialPlot(const std::vector<Experiment::Trial>& trials, TrialQuantity quantity);

} // namespace patchlab::ui
