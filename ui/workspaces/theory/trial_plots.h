#pragma once

#include "ui/model/experiment.h"
#include "ui/views/lesson_text.h"
#include "ui/views/plot.h"

namespace patchlab::ui {

/// For each trial, the settings in which it differs from the others.
[[nodiscard]] QStringList trialNames(const std::vector<Trial>& trials);

using TrialQuantity = double (*)(const Trial&, const RecoveryStep&);

/// One curve for each trial: the mean over its seeds, in a band from the lowest to the highest.
[[nodiscard]] Plot trialPlot(const std::vector<Trial>& trials, TrialQuantity quantity);

/// Of the last trial's first seed, at that iteration.
[[nodiscard]] Numbers trialNumbers(const std::vector<Trial>& trials, int iteration);

} // namespace patchlab::ui
