#pragma once

#include "core/learning/learning.h"

#include <string>

namespace patchlab {

/// Convolutional atoms need no shifted copies, so these few do for most recordings.
inline constexpr int usualShapes = 16;

/// What a user should know of a finished run.
[[nodiscard]] std::vector<std::string> warningsOf(const Iterate& learned, const LearningOptions& options,
                                                  bool ofSignals);

} // namespace patchlab
