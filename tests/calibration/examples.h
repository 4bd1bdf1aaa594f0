#pragma once

#include "tests/calibration/fitting.h"
#include "tests/calibration/shots.h"

#include <optional>

namespace patchlab::calibration {

/// What the meters see of a shot, and how wrong each answer would be. Empty if they find nothing to measure.
[[nodiscard]] std::optional<Example> curveExample(const Shot& shot);
[[nodiscard]] std::optional<Example> spectrumExample(const Shot& shot, const Regression& curveRegression);

} // namespace patchlab::calibration
