#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <filesystem>
#include <memory>
#include <string>

struct tiff;

namespace patchlab {

/// An open libtiff handle that prints nothing.
class LibtiffFile {
public:
    /// `mode` is that of TIFFOpen.
    LibtiffFile(const std::filesystem::path& path, const char* mode);
    LibtiffFile(const LibtiffFile&) = delete;
    LibtiffFile& operator=(const LibtiffFile&) = delete;

    [[nodiscard]] tiff* handle() const { return handle_.get(); }
    /// @throws Error with libtiff's first complaint, if there was one or a call has not `succeeded`.
    void check(bool succeeded) const;
    void close();

private:
    std::string error_;
    std::unique_ptr<tiff, void (*)(tiff*)> handle_;
};

/// Reads a page of 64-bit floats, for which OpenImageIO 2.4 can return zeros without an error.
[[nodiscard]] Image readTiffDoubles(const std::filesystem::path& path, int page, const Progress& progress);

} // namespace patchlab
