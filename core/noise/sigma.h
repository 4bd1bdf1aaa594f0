#pragma once

#include "core/support/validation.h"

namespace patchlab {

inline constexpr double largestSigma = 1e30;

/// @throws InvalidOption
inline void requireValidSigma(double sigma) {
    requireInRange("sigma", sigma, 0, largestSigma);
}

} // namespace patchlab
