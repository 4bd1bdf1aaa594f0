#pragma once

#include "core/noise/evidence/perceptron.h"

#include <string_view>

namespace patchlab::calibration {

/// A table's last line starts so, and goes on with its fingerprint.
inline constexpr std::string_view fingerprintLabel = "// Fingerprint:";

/// A few sums over what the meters see of some seeded shots, and over their truths. They move when the simulation, the
/// statistics or the losses do, and then the table has to be fitted again.
[[nodiscard]] std::vector<float> fingerprintOf(int channels, const Regression& curveRegression);

} // namespace patchlab::calibration
