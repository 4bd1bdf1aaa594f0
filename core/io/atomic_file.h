#pragma once

#include "core/io/file_error.h"
#include "core/support/platform.h"
#include "core/support/progress.h"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace patchlab {

/// A file that appears under its name whole or not at all. Until `commit()` it is a hidden temporary beside it.
class AtomicFile {
public:
    /// @throws FileExists, or Error if the folder or the existing file is read-only.
    AtomicFile(const std::filesystem::path& path, bool overwrite);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// For a library that opens the file itself. Checking its writes is the caller's duty.
    [[nodiscard]] const std::filesystem::path& temporaryPath() const { return temporary_; }

    /// After a library has made the temporary file anew.
    void reopen();

    /// @throws Error if the bytes cannot be stored, as on a full disk.
    void append(std::string_view bytes);

    /// Changes bytes that were appended before.
    void writeAt(std::uint64_t offset, std::string_view bytes);
    /// The bytes appended so far.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Flushes the file to the disk and gives it its name, unless a stop was requested by then.
    /// @throws FileExists if the name was taken meanwhile and may not be replaced.
    void commit(const Progress& progress = {});

private:
    std::filesystem::path path_;
    std::filesystem::path target_; ///< Differs from `path_` if that is a symbolic link.
    std::filesystem::path temporary_;
    bool overwrite_;
    platform::File file_;
    std::uint64_t size_ = 0;
    std::optional<std::filesystem::perms> mode_; ///< Of the file that is replaced.
};

/// Differs once the file has been changed or replaced.
struct FileStamp {
    std::uint64_t identity = 0;
    std::uint64_t size = 0;
    std::filesystem::file_time_type modified;

    bool operator==(const FileStamp&) const = default;
};

/// @throws Error if there is no such regular file.
[[nodiscard]] FileStamp stampOf(const std::filesystem::path& path);

/// Writes through an AtomicFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes, bool overwrite);

/// @throws Error if the file cannot be read or is longer than `maxBytes`.
[[nodiscard]] std::string readFile(const std::filesystem::path& path, std::size_t maxBytes);

/// The first `count` bytes, or all if there are fewer.
[[nodiscard]] std::string readFileStart(const std::filesystem::path& path, std::size_t count);

/// With its dot, as in ".png".
[[nodiscard]] std::string lowerCaseExtension(const std::filesystem::path& path);

} // namespace patchlab
