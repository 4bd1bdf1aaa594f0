#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace patchlab {

/// Floats in the longest vector that a kernel uses.
inline constexpr int maxLanes = 16;

[[nodiscard]] constexpr int paddedToLanes(int count) {
    return (count + maxLanes - 1) / maxLanes * maxLanes;
}

/// Gives zeros that are aligned for vectors. Those of `calloc` cost nothing until they are touched, so a large plane
/// is no pause during which work could not be stopped.
[[nodiscard]] void* allocateAlignedZeros(std::size_t bytes);
void freeAligned(void* values);

template <typename T>
struct VectorAlignedAllocator {
    using value_type = T;

    T* allocate(std::size_t count) { return static_cast<T*>(allocateAlignedZeros(count * sizeof(T))); }
    void deallocate(T* values, std::size_t /*count*/) { freeAligned(values); }
    void construct(T* /*zero*/) {}
    bool operator==(const VectorAlignedAllocator&) const = default;
};

template <typename T>
using AlignedVector = std::vector<T, VectorAlignedAllocator<T>>;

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
