#pragma once

#include <cstddef>
#include <vector>

namespace patchlab {

inline constexpr std::size_t vectorAlignment = 64;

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
    void destroy(T* /*plain*/) {} // Without this, GCC 12 steps through all values to destroy them.
    bool operator==(const VectorAlignedAllocator&) const = default;
};

template <typename T>
using AlignedVector = std::vector<T, VectorAlignedAllocator<T>>;

} // namespace patchlab
