#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

/// All that PatchLab asks of the operating system beyond standard C++. A port replaces platform.cpp.
namespace patchlab::platform {

/// A file that is open for writing, or only for reading.
class File {
public:
    enum class Opening {
        New,        ///< Fails if the name is taken.
        NewPrivate, ///< Likewise, and only its owner may read it.
        Existing,
        Any,
        Reading,
    };

    File() = default;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { close(); }

    [[nodiscard]] std::error_code open(const std::filesystem::path& path, Opening opening);
    [[nodiscard]] std::error_code writeAt(std::uint64_t offset, std::string_view bytes) const;
    /// Many threads may read at once. False if the file has fewer bytes.
    [[nodiscard]] bool readAt(std::uint64_t offset, std::span<char> bytes) const;
    [[nodiscard]] std::error_code flushToDisk() const;
    /// Takes a lock that ends with the process, if the file system has locks. False only if another holds it.
    [[nodiscard]] bool tryLock() const;

private:
    void close();

    std::intptr_t handle_ = -1;
};

/// Of several processes that race for one name, one wins and the others get `std::errc::file_exists`.
[[nodiscard]] std::error_code renameWithoutReplacing(const std::filesystem::path& from,
                                                     const std::filesystem::path& to);

[[nodiscard]] bool mayWrite(const std::filesystem::path& path);

/// A number that differs once another file has taken the name. Zero if there is no such file.
[[nodiscard]] std::uint64_t fileIdentity(const std::filesystem::path& path);

/// The system is free to ignore the wish.
void askForHugePages(void* block, std::size_t bytes);

/// How work in a copy of this process ended.
struct Apart {
    bool survived = false;
    std::string complaint; ///< What it returned.
};

/// A process can be told to hand all freed memory back at once, as dask's workers are, and page faults then take half
/// of the time. This suspends that order, or renews it.
void keepFreedMemory(bool keep);

/// Runs `work` in a copy of this process, where a crash harms nothing, and brings back what it left in `result` unless
/// it complains. The copy is ended after so many seconds of processor or of idling, or once `stop` is requested. It has
/// this thread alone, so `work` must take no lock that another thread may hold.
[[nodiscard]] Apart runApart(const std::function<std::string()>& work, std::span<std::uint8_t> result, int seconds,
                             const std::function<bool()>& stop);

/// Makes UTC the local time. Only for such a copy, since other threads may be reading the environment.
void useUniversalTime();

[[nodiscard]] bool isTerminal(std::FILE* stream);

/// The first Ctrl-C or request to end calls `handler`, which may only set a flag. The second ends the process.
void onInterrupt(void (*handler)(int));

/// Makes a write past the limit on a file's size fail, where it would end the process.
void surviveFileSizeLimit();

} // namespace patchlab::platform
