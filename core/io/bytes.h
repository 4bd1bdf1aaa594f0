#pragma once

#include "core/support/error.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace patchlab {

static_assert(std::endian::native == std::endian::little, "samples are copied to and from little-endian files");

/// @throws Error if the range leaves `bytes`.
inline std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        throw Error("the file is truncated");
    }
    return bytes.substr(offset, size);
}

/// The unsigned number in `size` bytes at `offset`.
inline std::uint64_t numberAt(std::string_view bytes, std::size_t offset, int size,
                              std::endian order = std::endian::little) {
    const std::string_view digits = slice(bytes, offset, size);
    std::uint64_t value = 0;
    for (int i = 0; i < size; ++i) {
        value = value << 8 | static_cast<std::uint8_t>(digits[order == std::endian::big ? i : size - 1 - i]);
    }
    return value;
}

inline std::string numberBytes(std::uint64_t value, int size, std::endian order = std::endian::little) {
    std::string bytes(size, '\0');
    for (int i = 0; i < size; ++i, value >>= 8) {
        bytes[order == std::endian::big ? size - 1 - i : i] = static_cast<char>(value);
    }
    return bytes;
}

/// Turns each group of `size` bytes round.
inline void swapBytes(std::string& bytes, std::size_t size) {
    for (std::size_t i = 0; i + size <= bytes.size(); i += size) {
        std::reverse(bytes.data() + i, bytes.data() + i + size);
    }
}

} // namespace patchlab
