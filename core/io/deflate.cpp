#include "core/io/deflate.h"

#include <zlib.h>

#include <algorithm>
#include <new>

namespace patchlab {

std::string deflated(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string stream(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  bytes.size(), deflateLevel) != Z_OK) {
        throw std::bad_alloc();
    }
    return stream.erase(size);
}

std::optional<std::string> inflated(std::string_view stream, std::size_t maxBytes) {
    constexpr std::size_t bestRatio = 1032;
    uLongf size = std::min(maxBytes, bestRatio * stream.size());
    std::string bytes(size, '\0');
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                  reinterpret_cast<const Bytef*>(stream.data()), stream.size());
    return status == Z_OK ? std::optional(std::move(bytes.erase(size))) : std::nullopt;
}

} // namespace patchlab
