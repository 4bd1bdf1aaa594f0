#pragma once

#include "core/support/error.h"

#include <fmt/format.h>

#include <string_view>
#include <type_traits>

namespace patchlab {

/// @throws InvalidOption naming the option and its range, also for NaN.
template <typename Number>
void requireInRange(std::string_view option, Number value, std::type_identity_t<Number> lowest,
                    std::type_identity_t<Number> highest, std::string_view reason = {}) {
    if (!(value >= lowest && value <= highest)) {
        throw InvalidOption(fmt::format("{} must be from {} to {}{}{}, not {}", option, lowest, highest,
                                        reason.empty() ? "" : " ", reason, value));
    }
}

} // namespace patchlab
