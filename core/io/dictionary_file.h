#pragma once

#include "core/sparse/dictionary.h"

#include <filesystem>

namespace patchlab {

/// Reads a p²×K matrix with one atom per column. The result has the constant atom first, whether the file holds it
/// or not, and all other atoms are orthogonal to it.
/// @throws Error naming the file and the cause.
[[nodiscard]] Dictionary readDictionary(const std::filesystem::path& path);

/// Reads atoms for signals of this length as they are, from the columns or else from the rows.
/// @throws Error naming the file and the cause.
[[nodiscard]] Dictionary readSignalAtoms(const std::filesystem::path& path, int dimension);

/// Writes float32 in the format that the extension names. The file appears whole or not at all.
/// @throws Error naming the file and the cause.
void writeDictionary(const Dictionary& dictionary, const std::filesystem::path& path, bool overwrite = false);

/// Fails before long work where `writeDictionary` would fail after it.
void requireWritableDictionary(const std::filesystem::path& path, bool overwrite = false);

} // namespace patchlab
