#include "core/io/checksum.h"

#include "core/io/file_error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sha1.h>

#include <array>

namespace patchlab {

std::string checksum(std::string_view bytes) {
    SHA1_CTX state;
    std::array<std::uint8_t, SHA1_DIGEST_LENGTH> digest{};
    SHA1Init(&state);
    SHA1Update(&state, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    SHA1Final(digest.data(), &state);
    return fmt::format("{:02X}", fmt::join(digest, ""));
}

std::string fileChecksum(const std::filesystem::path& path) {
    std::array<char, SHA1_DIGEST_STRING_LENGTH> digits{};
    return SHA1File(path.c_str(), digits.data()) != nullptr
               ? digits.data()
               : throw FileError("read", path, std::generic_category().message(errno));
}

std::string pixelChecksum(const Image& image) {
    const std::string_view samples(reinterpret_cast<const char*>(image.samples().data()), image.samples().size_bytes());
    return checksum(fmt::format("{} {} {}", image.width(), image.height(), checksum(samples)));
}

} // namespace patchlab
