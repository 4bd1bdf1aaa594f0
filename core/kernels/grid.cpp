#include "core/kernels/grid.h"

#include <cstdlib>
#include <new>
#include <sys/mman.h>

namespace patchlab {
namespace {

/// Faults in pages of 4 kB would take a seventh of the time of `fast`. The system is free to ignore the wish.
void askForHugePages([[maybe_unused]] std::uint8_t* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    if (bytes >= 2 * hugePage) {
        const std::size_t lead = hugePage - reinterpret_cast<std::uintptr_t>(block) % hugePage;
        madvise(block + lead, (bytes - lead) / hugePage * hugePage, MADV_HUGEPAGE);
    }
#endif
}

} // namespace

void* allocateAlignedZeros(std::size_t bytes) {
    constexpr std::size_t alignment = maxLanes * sizeof(float);
    auto* block = static_cast<std::uint8_t*>(std::calloc(bytes + alignment, 1));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    askForHugePages(block, bytes);
    // The byte before the values says how far they lie from the block's start.
    const std::size_t shift = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    block[shift - 1] = static_cast<std::uint8_t>(shift);
    return block + shift;
}

void freeAligned(void* values) {
    auto* bytes = static_cast<std::uint8_t*>(values);
    std::free(bytes - bytes[-1]);
}

} // namespace patchlab
