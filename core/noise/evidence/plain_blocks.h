#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/evidence/survey.h"

// These give readings at the points of the first curve of `guess`, whose shape the other channels share.

namespace patchlab {

/// White noise can be read off directly wherever a brightness has plain blocks (Ponomarenko et al. 2007).
[[nodiscard]] Testimony readPlainBlocks(const Survey& survey, const Account& guess);

/// Where a scene is still, its difference from the `next` frame is noise alone, however fine its texture; elsewhere it
/// is more. So these are bounds. But no optics draw white noise, so a plain surplus at the finest frequencies of the
/// frame itself is noise that stays from frame to frame.
[[nodiscard]] Testimony readDifferences(const Survey& survey, const Account& guess, const Image& next);

} // namespace patchlab
