#pragma once

#include "core/support/error.h"

#include <filesystem>
#include <new>
#include <string_view>

#include <fmt/format.h>

namespace patchlab {

/// The target exists, and may not be replaced.
class FileExists : public Error {
public:
    explicit FileExists(const std::filesystem::path& path) : Error(fmt::format("{} already exists", path.string())) {}
};

/// A failure whose message already names the file.
class FileError : public Error {
public:
    FileError(std::string_view verb, const std::filesystem::path& path, std::string_view cause)
        : Error(fmt::format("cannot {} {}: {}", verb, path.string(), cause)) {}
};

/// Runs `work` and adds the file's name to its failures, so that parsers need only state the cause.
template <typename Work>
auto namingFile(std::string_view verb, const std::filesystem::path& path, const Work& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const FileExists&) {
        throw;
    } catch (const FileError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw FileError(verb, path, "there is not enough memory");
    } catch (const std::exception& error) {
        throw FileError(verb, path, error.what());
    }
}

} // namespace patchlab
