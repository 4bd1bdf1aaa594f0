#include "core/io/atomic_file.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace patchlab {

namespace fs = std::filesystem;

namespace {

void requireWritten(std::error_code error, const fs::path& path) {
    if (error == std::errc::file_exists) {
        throw FileExists(path);
    }
    if (error) {
        throw FileError("write", path, error.message());
    }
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
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) {
        throw FileError("read", path, error.message());
    }
    if (!fs::is_regular_file(status)) {
        throw FileError("read", path, fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
    }
    return {platform::fileIdentity(path), fs::file_size(path), fs::last_write_time(path)};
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
        if ((existing.permissions() & writing) == fs::perms::none || !platform::mayWrite(path)) {
            throw FileError("write", path, "it is read-only");
        }
        mode_ = existing.permissions();
    }
    target_ = namingFile("write", path, [&] { return linkTarget(path); });

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".patchlab-{:08x}{:08x}.tmp", random(), random());
    using enum platform::File::Opening;
    const std::error_code error = file_.open(temporary_, mode_ ? NewPrivate : New);
    if (error == std::errc::no_such_file_or_directory) {
        throw FileError("write", path, "its folder does not exist");
    }
    requireWritten(error, path);
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void AtomicFile::reopen() {
    requireWritten(file_.open(temporary_, platform::File::Opening::Existing), path_);
}

void AtomicFile::append(std::string_view bytes) {
    writeAt(size_, bytes);
    size_ += bytes.size();
}

void AtomicFile::writeAt(std::uint64_t offset, std::string_view bytes) {
    requireWritten(file_.writeAt(offset, bytes), path_);
}

void AtomicFile::commit(const Progress& progress) {
    if (std::error_code noModes; mode_) {
        fs::permissions(temporary_, *mode_, noModes);
    }
    requireWritten(file_.flushToDisk(), path_);
    progress.throwIfStopped();
    std::error_code error;
    if (overwrite_) {
        fs::rename(temporary_, target_, error);
    } else {
        error = platform::renameWithoutReplacing(temporary_, target_);
    }
    requireWritten(error, path_);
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
        throw FileError("read", path, std::generic_category().message(errno));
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
