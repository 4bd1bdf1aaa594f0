#include "core/io/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

namespace patchlab {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void throwSystemError(std::string_view verb, const fs::path& path) {
    throw FileError(verb, path, std::generic_category().message(errno));
}

/// Returns false and leaves the cause in errno. The kernel tests and renames in one step, so a race has one winner.
bool renameWithoutReplacing(const fs::path& from, const fs::path& to) {
#ifdef RENAME_NOREPLACE
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) {
        return true;
    }
    if (errno != EINVAL && errno != ENOSYS) {
        return false;
    }
#endif
    // NFS lacks the flag, but a hard link is just as exclusive.
    if (::link(from.c_str(), to.c_str()) == 0) {
        ::unlink(from.c_str());
        return true;
    }
    // FAT and many network and FUSE mounts have no links either. That leaves looking first.
    if (errno == EEXIST || ::access(to.c_str(), F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    return ::rename(from.c_str(), to.c_str()) == 0;
}

/// Where symbolic links lead, even if nothing is there yet.
fs::path linkTarget(fs::path path) {
    constexpr int maxLinks = 40; // As in Linux.
    std::error_code unreadable;
    for (int links = 0; fs::is_symlink(path, unreadable); ++links) {
        if (links == maxLinks) {
            throw Error(std::generic_category().message(ELOOP));
        }
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

} // namespace

FileStamp stampOf(const fs::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        throwSystemError("read", path);
    }
    if (!S_ISREG(status.st_mode)) {
        throw FileError("read", path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    }
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size), fs::last_write_time(path)};
}

AtomicFile::AtomicFile(const fs::path& path, bool overwrite) : path_(path), overwrite_(overwrite) {
    std::error_code ignored;
    const fs::file_status existing = fs::status(path, ignored);
    if (path.filename().empty() || (fs::exists(existing) && !fs::is_regular_file(existing))) {
        throw FileError("write", path, fs::is_directory(existing) ? "it is a folder" : "it is not a regular file");
    }
    if (!overwrite && fs::exists(fs::symlink_status(path, ignored))) {
        throw FileExists(path);
    }
    if (fs::exists(existing)) {
        // Renaming would ask only the folder, and root would not be asked at all.
        constexpr fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
        if ((existing.permissions() & writing) == fs::perms::none || ::access(path.c_str(), W_OK) != 0) {
            throw FileError("write", path, "it is read-only");
        }
        mode_ = existing.permissions();
    }
    target_ = namingFile("write", path, [&] { return linkTarget(path); });

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".patchlab-{:08x}{:08x}.tmp", random(), random());
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_ ? 0600 : 0666);
    if (descriptor_ < 0 && errno == ENOENT) {
        throw FileError("write", path, "its folder does not exist");
    }
    if (descriptor_ < 0) {
        throwSystemError("write", path);
    }
}

AtomicFile::~AtomicFile() {
    ::close(descriptor_);
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void AtomicFile::reopen() {
    ::close(descriptor_);
    if (descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CLOEXEC); descriptor_ < 0) {
        throwSystemError("write", path_);
    }
}

void AtomicFile::append(std::string_view bytes) {
    writeAt(size_, bytes);
    size_ += bytes.size();
}

void AtomicFile::writeAt(std::uint64_t offset, std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t written =
            ::pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (written < 0 && errno != EINTR) {
            throwSystemError("write", path_);
        }
        done += std::max<ssize_t>(written, 0);
    }
}

void AtomicFile::commit(const Progress& progress) {
    if (std::error_code noModes; mode_) {
        fs::permissions(temporary_, *mode_, noModes);
    }
    if (::fsync(descriptor_) != 0 && errno != EINVAL) {
        throwSystemError("write", path_);
    }
    progress.throwIfStopped();
    if (overwrite_ ? ::rename(temporary_.c_str(), target_.c_str()) != 0
                   : !renameWithoutReplacing(temporary_, target_)) {
        if (errno == EEXIST) {
            throw FileExists(path_);
        }
        throwSystemError("write", path_);
    }
    temporary_.clear();
}

void writeFile(const fs::path& path, std::string_view bytes, bool overwrite) {
    AtomicFile file(path, overwrite);
    file.append(bytes);
    file.commit();
}

std::string readFile(const fs::path& path, std::size_t maxBytes) {
    if (const std::size_t size = stampOf(path).size; size > maxBytes) {
        throw FileError("read", path, fmt::format("it has {} bytes, and the limit is {}", size, maxBytes));
    }
    return readFileStart(path, maxBytes);
}

std::string readFileStart(const fs::path& path, std::size_t count) {
    std::string bytes(std::min<std::size_t>(count, stampOf(path).size), '\0');
    std::ifstream stream(path, std::ios::binary);
    if (!stream || stream.read(bytes.data(), std::ssize(bytes)).bad()) {
        throwSystemError("read", path);
    }
    bytes.resize(stream.gcount());
    return bytes;
}

std::string lowerCaseExtension(const fs::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; });
    return extension;
}

} // namespace patchlab
