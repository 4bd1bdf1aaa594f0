#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace patchlab {

/// As a zlib stream.
[[nodiscard]] std::string deflated(std::string_view bytes);

/// Empty unless the zlib stream is whole, has the right checksum and holds at most `maxBytes`.
[[nodiscard]] std::optional<std::string> inflated(std::string_view stream, std::size_t maxBytes);

/// Noisy pixels gain little from zlib's slower levels.
inline constexpr int deflateLevel = 4;

} // namespace patchlab
