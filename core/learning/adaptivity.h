#pragma once

#include <algorithm>
#include <cmath>

namespace patchlab {

/// m, the number of candidates, of batches in an iteration, and of iterations that a new atom gets to prove itself.
[[nodiscard]] inline int logDimension(int dimension) {
    return std::max(1, static_cast<int>(std::lround(std::log(dimension))));
}

/// M = d·log d. An atom that fewer signals clearly need cannot be learned reliably, and adaptive learning removes it.
[[nodiscard]] inline double observationsPerAtom(int dimension) {
    return dimension * std::log(dimension);
}

} // namespace patchlab
