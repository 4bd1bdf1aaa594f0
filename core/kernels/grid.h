#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace patchlab {

/// Floats in the longest vector that a kernel uses.
inline constexpr int maxLanes = 16;

[[nodiscard]] constexpr int paddedToLanes(int count) {
    return (count + maxLanes - 1) / maxLanes * maxLanes;
}

template <typename T>
struct VectorAlignedAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{maxLanes * sizeof(float)};

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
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
