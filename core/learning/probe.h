#pragma once

#include "core/image/signal_source.h"
#include "core/learning/learning.h"

namespace patchlab {

/// ‖Y − ΨX‖/‖Y‖ after S steps of OMP, or with as many coefficients at any shifts if the learner is convolutional.
[[nodiscard]] double errorOn(const SignalSource& probe, const Iterate& iterate, Learner learner);

} // namespace patchlab
