// Linux.

#include "core/support/platform.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace patchlab::platform {
namespace {

std::error_code errorUnless(bool succeeded) {
    return succeeded ? std::error_code() : std::error_code(errno, std::generic_category());
}

} // namespace

std::error_code File::open(const std::filesystem::path& path, Opening opening) {
    close();
    const int creation = opening == Opening::Existing ? 0 : O_CREAT | (opening == Opening::Any ? 0 : O_EXCL);
    handle_ = ::open(path.c_str(), O_CLOEXEC | (opening == Opening::Reading ? O_RDONLY : O_WRONLY | creation),
                     opening == Opening::NewPrivate ? 0600 : 0666);
    return errorUnless(handle_ >= 0);
}

void File::close() {
    if (handle_ >= 0) {
        ::close(static_cast<int>(handle_));
    }
}

std::error_code File::writeAt(std::uint64_t offset, std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t written =
            ::pwrite(static_cast<int>(handle_), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (written < 0 && errno != EINTR) {
            return errorUnless(false);
        }
        done += std::max<ssize_t>(written, 0);
    }
    return {};
}

bool File::readAt(std::uint64_t offset, std::span<char> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t read =
            ::pread(static_cast<int>(handle_), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (read == 0 || (read < 0 && errno != EINTR)) {
            return false;
        }
        done += std::max<ssize_t>(read, 0);
    }
    return true;
}

std::error_code File::flushToDisk() const {
    return errorUnless(::fsync(static_cast<int>(handle_)) == 0 || errno == EINVAL);
}

bool File::tryLock() const {
    return ::flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::error_code renameWithoutReplacing(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (const bool renamed = ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
        renamed || (errno != EINVAL && errno != ENOSYS)) {
        return errorUnless(renamed);
    }
    // NFS lacks the flag, but a hard link is just as exclusive.
    if (::link(from.c_str(), to.c_str()) == 0) {
        ::unlink(from.c_str());
        return {};
    }
    // FAT and many network and FUSE mounts have no links either. That leaves looking first.
    if (errno == EEXIST || ::access(to.c_str(), F_OK) == 0) {
        return std::make_error_code(std::errc::file_exists);
    }
    return errorUnless(::rename(from.c_str(), to.c_str()) == 0);
}

bool mayWrite(const std::filesystem::path& path) {
    return ::access(path.c_str(), W_OK) == 0;
}

std::uint64_t fileIdentity(const std::filesystem::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

void askForHugePages(void* block, std::size_t bytes) {
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    if (bytes >= 2 * hugePage) {
        const std::size_t lead = hugePage - reinterpret_cast<std::uintptr_t>(block) % hugePage;
        ::madvise(static_cast<std::byte*>(block) + lead, (bytes - lead) / hugePage * hugePage, MADV_HUGEPAGE);
    }
}

void keepFreedMemory(bool keep) {
    const char* ordered = std::getenv("MALLOC_TRIM_THRESHOLD_");
    if (ordered == nullptr || std::getenv("MALLOC_MMAP_THRESHOLD_") != nullptr) {
        return;
    }
    // The ends of the range in which glibc would otherwise move these by itself.
    constexpr int smallestMapped = 128 << 10;
    constexpr int largestUnmapped = 32 << 20;
    ::mallopt(M_MMAP_THRESHOLD, keep ? largestUnmapped : smallestMapped);
    ::mallopt(M_TRIM_THRESHOLD, keep ? 2 * largestUnmapped : static_cast<int>(std::strtol(ordered, nullptr, 0)));
    if (!keep) {
        ::malloc_trim(0);
    }
}

Apart runApart(const std::function<std::string()>& work, std::span<std::uint8_t> result, int seconds,
               const std::function<bool()>& stop) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    std::array<char, 512> complaint{};
    const std::array<std::span<std::byte>, 2> parts{std::as_writable_bytes(std::span(complaint)),
                                                    std::as_writable_bytes(result)};
    const pid_t child = fork();
    if (child == 0) {
        const rlimit time{static_cast<rlim_t>(seconds), static_cast<rlim_t>(seconds)};
        setrlimit(RLIMIT_CPU, &time);
        prctl(PR_SET_DUMPABLE, 0);
        std::signal(SIGINT, SIG_IGN); // The parent decides.
        ::close(ends[0]);
        ::close(STDERR_FILENO); // A library's last words would only confuse.
        work().copy(complaint.data(), complaint.size() - 1);
        for (std::span<std::byte> rest : std::span(parts).first(complaint[0] == '\0' ? 2 : 1)) {
            for (ssize_t sent = 0; !rest.empty() && (sent = write(ends[1], rest.data(), rest.size())) > 0;) {
                rest = rest.subspan(sent);
            }
        }
        _exit(0);
    }
    const int failure = errno;
    ::close(ends[1]);
    // Turns are counted, not the clock, so that a suspended program is not taken for a hung one.
    constexpr int milliseconds = 20;
    int idleTurns = 0;
    timespec used{};
    const auto hangs = [&] {
        const timespec before = used;
        if (clockid_t clock{}; clock_getcpuclockid(child, &clock) == 0) {
            clock_gettime(clock, &used);
        }
        idleTurns = used.tv_sec == before.tv_sec && used.tv_nsec == before.tv_nsec ? idleTurns + 1 : 0;
        return idleTurns > seconds * (1000 / milliseconds);
    };
    const auto receive = [&](std::span<std::byte> rest) {
        for (pollfd wanted{ends[0], POLLIN}; !rest.empty() && !stop();) {
            if (poll(&wanted, 1, milliseconds) > 0) {
                const ssize_t got = read(ends[0], rest.data(), rest.size());
                if (got <= 0) {
                    break;
                }
                rest = rest.subspan(got);
            } else if (hangs()) {
                break;
            }
        }
        return rest.empty();
    };
    const bool survived = child > 0 && receive(parts[0]) && (complaint[0] != '\0' || receive(parts[1]));
    ::close(ends[0]);
    if (child < 0) {
        throw std::system_error(failure, std::generic_category());
    }
    kill(child, SIGKILL);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    return {survived, complaint.data()};
}

void useUniversalTime() {
    setenv("TZ", "UTC0", 1);
    tzset();
}

bool isTerminal(std::FILE* stream) {
    return ::isatty(::fileno(stream)) != 0;
}

void onInterrupt(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace patchlab::platform
