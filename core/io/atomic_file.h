#pragma once

#include "core/io/file_error.h"

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace patchlab {

/// A file that appears under its name whole or not at all. Until `commit()` it is a hidden temporary beside it.
class AtomicFile {
public:
    /// @throws FileExists, or Error if the folder cannot be written.
    AtomicFile(const std::filesystem::path& path, bool overwrite);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// For a library that opens the file itself. Checking its writes is the caller's duty.
    [[nodiscard]] const std::filesystem::path& temporaryPath() const { return temporary_; }

    /// @throws Error if the bytes cannot be stored, as on a full disk.
    void append(std::string_view bytes);

    /// Flushes the file to the disk and gives it its name.
    /// @throws FileExists if the name was taken meanwhile and may not be replaced.
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path target_; ///< Differs from `path_` if that is a symbolic link.
    std::filesystem::path temporary_;
    bool overwrite_;
    int descriptor_ = -1;
};

/// Writes through an AtomicFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes, bool overwrite);

/// @throws Error if the file cannot be read or is longer than `maxBytes`.
[[nodiscard]] std::string readFile(const std::filesystem::path& path, std::size_t maxBytes);

/// The first `count` bytes, or all if there are fewer.
[[nodiscard]] std::string readFileStart(const std::filesystem::path& path, std::size_t count);

/// With its dot, as in ".png".
[[nodiscard]] std::string lowerCaseExtension(const std::filesystem::path& path);

} // namespace patchlab
