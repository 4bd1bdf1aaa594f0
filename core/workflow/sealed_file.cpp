#include "core/workflow/sealed_file.h"

#include "core/io/atomic_file.h"
#include "core/io/checksum.h"

#include <charconv>

namespace patchlab {
namespace {

std::string_view takeLine(std::string_view& bytes) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    return line;
}

std::string magicOf(SealedKind kind) {
    return fmt::format("PatchLab {} ", kind.name);
}

} // namespace

void writeSealed(SealedKind kind, const nlohmann::json& contents, const std::filesystem::path& path) {
    std::string bytes;
    nlohmann::json::to_cbor(contents, bytes);
    writeFile(path, fmt::format("{}{}\n{}\n", magicOf(kind), kind.version, checksum(bytes)) + bytes, true);
}

std::pair<nlohmann::json, int> unsealed(SealedKind kind, std::string_view bytes) {
    if (!bytes.starts_with(magicOf(kind))) {
        throw Error(fmt::format("it is not a PatchLab {}", kind.name));
    }
    const std::string_view number = takeLine(bytes).substr(magicOf(kind).size());
    int version = 0;
    std::from_chars(number.data(), number.data() + number.size(), version);
    if (version > kind.version) {
        throw Error(fmt::format("it was saved by a newer PatchLab, in format {}; this one reads format {}", version,
                                kind.version));
    }
    const std::string_view expected = takeLine(bytes);
    if (version < 1 || expected != checksum(bytes)) {
        throw Error("it is truncated or damaged");
    }
    return {nlohmann::json::from_cbor(bytes), version};
}

} // namespace patchlab
