#include "core/io/checksum.h"

#include <OpenImageIO/hash.h>
#include <fmt/core.h>

namespace patchlab {

std::string checksum(std::string_view bytes) {
    OIIO::SHA1 hash;
    constexpr std::size_t piece = std::size_t{1} << 26U; // The library counts in 32 bits.
    for (std::size_t first = 0; first < bytes.size(); first += piece) {
        hash.append(bytes.data() + first, std::min(piece, bytes.size() - first));
    }
    return hash.digest();
}

std::string pixelChecksum(const Image& image) {
    const std::string_view samples(reinterpret_cast<const char*>(image.samples().data()), image.samples().size_bytes());
    return checksum(fmt::format("{} {} {}", image.width(), image.height(), checksum(samples)));
}

} // namespace patchlab
