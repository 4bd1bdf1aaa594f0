#include "core/support/aligned.h"

#include "core/support/platform.h"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace patchlab {

void* allocateAlignedZeros(std::size_t bytes) {
    auto* block = static_cast<std::uint8_t*>(std::calloc(bytes + vectorAlignment, 1));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    platform::askForHugePages(block, bytes); // Faults in pages of 4 kB would take a seventh of the time of `fast`.
    // The byte before the values says how far they lie from the block's start.
    const std::size_t shift = vectorAlignment - reinterpret_cast<std::uintptr_t>(block) % vectorAlignment;
    block[shift - 1] = static_cast<std::uint8_t>(shift);
    return block + shift;
}

void freeAligned(void* values) {
    auto* bytes = static_cast<std::uint8_t*>(values);
    std::free(bytes - bytes[-1]);
}

} // namespace patchlab
