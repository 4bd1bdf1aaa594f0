#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace patchlab {

/// Empty unless all of the text is the number.
template <typename Number>
[[nodiscard]] std::optional<Number> parseWhole(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

} // namespace patchlab
