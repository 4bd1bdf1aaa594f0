#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

// The frame of studies and shoots: a line with the kind and its version, a line with a checksum, and CBOR.

namespace patchlab {

struct SealedKind {
    std::string_view name;
    int version; ///< The one that is written, and the latest that is read.
};

/// Replaces any file of that name, whole or not at all.
void writeSealed(SealedKind kind, const nlohmann::json& contents, const std::filesystem::path& path);

/// The contents and their version.
/// @throws Error if the bytes are damaged, of another kind, or from a newer version.
[[nodiscard]] std::pair<nlohmann::json, int> unsealed(SealedKind kind, std::string_view bytes);

} // namespace patchlab
