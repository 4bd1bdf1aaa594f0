#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace patchlab {

/// Such as "3 min left", or nothing while it is too early to tell.
[[nodiscard]] inline std::string timeLeftText(double elapsedSeconds, double finishedFraction) {
    if (elapsedSeconds < 1 || finishedFraction <= 0) {
        return {};
    }
    const double seconds = elapsedSeconds * (1 - finishedFraction) / finishedFraction;
    if (seconds < 90) {
        return fmt::format("{:.0f} s left", std::ceil(seconds));
    }
    return seconds < 5400 ? fmt::format("{:.0f} min left", seconds / 60) : fmt::format("{:.1f} h left", seconds / 3600);
}

} // namespace patchlab
