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
    if (::link(from.c_str(), to.c_str()) != 0) {
        return false;
    }
    ::unlink(from.c_str());
    return true;
}

std::size_t regularFileSize(const fs::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        throwSystemError("read", path);
    }
    if (!S_ISREG(status.st_mode)) {
        throw FileError("read", path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    }
    return status.st_size;
}

} // namespace

AtomicFile::AtomicFile(const fs::path& path, bool overwrite) : path_(path), target_(path), overwrite_(overwrite) {
    std::error_code ignored;
    const fs::file_status existing = fs::status(path, ignored);
    if (path.filename().empty() || (fs::exists(existing) && !fs::is_regular_file(existing))) {
        throw FileError("write", path, fs::is_directory(existing) ? "it is a folder" : "it is not a regular file");
    }
    if (!overwrite && fs::exists(fs::symlink_status(path, ignored))) {
        throw FileExists(path);
    }
    if (fs::exists(existing)) {
        target_ = namingFile("write", path, [&] { return fs::canonical(path); });
    }

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".patchlab-{:08x}{:08x}.tmp", random(), random());
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == ENOENT) {
        throw FileError("write", path, "its folder does not exist");
    }
    if (descriptor_ < 0) {
        throwSystemError("write", path);
    }
    if (fs::exists(existing)) {
        // A private file stays private.
        fs::permissions(temporary_, existing.permissions() | fs::perms::owner_read | fs::perms::owner_write, ignored);
    }
}

AtomicFile::~AtomicFile() {
    ::close(descriptor_);
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void AtomicFile::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            throwSystemError("write", path_);
        }
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void AtomicFile::commit() {
    if (::fsync(descriptor_) != 0) {
        throwSystemError("write", path_);
    }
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
    if (const std::size_t size = regularFileSize(path); size > maxBytes) {
        throw FileError("read", path, fmt::format("it has {} bytes, and the limit is {}", size, maxBytes));
    }
    return readFileStart(path, maxBytes);
}

std::string readFileStart(const fs::path& path, std::size_t count) {
    std::string bytes(std::min(count, regularFileSize(path)), '\0');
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
