#pragma once

#include "core/io/stored_matrix.h"

#include <bit>
#include <span>
#include <string>
#include <string_view>

namespace patchlab {

/// What the header of a NumPy file says. A vector is one row.
struct NpyLayout {
    static constexpr std::size_t longestHeader = 4096 + 12;

    /// @throws Error unless the bytes start a file of floats or integers in one or two dimensions.
    explicit NpyLayout(std::string_view start);
    /// The values that some bytes of the data stand for.
    void decode(std::string_view bytes, std::span<float> values) const;

    std::size_t rows = 0;
    std::size_t columns = 0;
    bool fortran = false;
    std::size_t offset = 0; ///< Of the data.
    std::size_t valueSize = 0;
    char kind = 'f';
    std::endian order = std::endian::little;
};

/// Parses a NumPy file that holds a matrix.
/// @throws Error naming the cause.
[[nodiscard]] StoredMatrix decodeNpy(std::string_view bytes);

/// A NumPy file of float32 in C order.
[[nodiscard]] std::string encodeNpy(const StoredMatrix& matrix);

} // namespace patchlab
