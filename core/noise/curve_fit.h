#pragma once

#include "core/noise/block_energy.h"
#include "core/noise/noise_curve.h"

namespace patchlab {

/// Fits variance = a·mean + b to the quietest blocks of each brightness. A slope too small to matter becomes zero.
[[nodiscard]] NoiseCurve fitCurve(std::vector<BlockEnergy> blocks);

/// The noise variance in the fine band that most brightnesses do not exceed.
[[nodiscard]] double typicalVariance(std::vector<BlockEnergy> blocks);

} // namespace patchlab
