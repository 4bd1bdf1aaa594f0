#pragma once

#include "core/support/aligned.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace patchlab {

/// Floats in the longest vector that a kernel uses.
inline constexpr int maxLanes = vectorAlignment / sizeof(float);

[[nodiscard]] constexpr int paddedToLanes(int count) {
    return (count + maxLanes - 1) / maxLanes * maxLanes;
}

/// A row-major matrix or image plane as the kernels need it: every row is aligned and padded with zeros to whole
/// vectors, and a vector may be loaded from any element.
class Grid {
public:
    Grid() = default;
    Grid(int rows, int columns)
        : rows_(rows), columns_(columns), stride_(strideFor(columns)), values_(stride_ * rows + maxLanes) {}

    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
    [[nodiscard]] float* row(int index) { return values_.data() + index * stride_; }
    [[nodiscard]] const float* row(int index) const { return values_.data() + index * stride_; }

private:
    /// Rows a power of two apart would compete for the same cache sets.
    static std::ptrdiff_t strideFor(int columns) {
        const int padded = paddedToLanes(columns);
        return padded % 256 == 0 ? padded + maxLanes : padded;
    }

    int rows_ = 0;
    int columns_ = 0;
    std::ptrdiff_t stride_ = 0;
    AlignedVector<float> values_;
};

} // namespace patchlab
