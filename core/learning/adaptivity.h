#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace patchlab {

/// m, the number of candidates, of batches in an iteration, and of iterations that a new atom gets to prove itself.
[[nodiscard]] inline int logDimension(int dimension) {
    return std::max(1, static_cast<int>(std::lround(std::log(dimension))));
}

/// M = d·log d. An atom that fewer signals clearly need cannot be learned reliably, and adaptive learning removes it.
[[nodiscard]] inline double observationsPerAtom(int dimension) {
    return dimension * std::log(dimension);
}

/// A warning, if so few signals cannot even support a basis.
[[nodiscard]] inline std::optional<std::string> tooFewToAdapt(int dimension, std::int64_t count) {
    const double each = observationsPerAtom(dimension);
    if (static_cast<double>(count) >= each * dimension) {
        return std::nullopt;
    }
    return fmt::format("an adaptive run keeps only atoms that {:.0f} signals need, so {} signals support few atoms; "
                       "use {:.0f} or more",
                       each, count, std::ceil(each * dimension));
}

} // namespace patchlab
