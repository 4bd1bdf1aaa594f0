#pragma once

#include "core/io/atomic_file.h"
#include "core/io/image_file.h"
#include "core/io/image_format.h"

#include <filesystem>
#include <memory>

namespace patchlab {

class TiffReader;
class TiffWriter;

/// Reads the pages of an image file one at a time. Only TIFF has more than one.
/// Every failure is an Error naming the file and the cause.
class ImageReader {
public:
    explicit ImageReader(std::filesystem::path path);
    ~ImageReader();

    [[nodiscard]] int pageCount() const;
    /// @throws Cancelled
    [[nodiscard]] Image read(int page = 0, const Progress& progress = {});

private:
    std::filesystem::path path_;
    ImageFormat format_;
    std::unique_ptr<TiffReader> tiff_;
};

/// Writes an image file page by page. Nothing appears under its name before `commit()`.
/// Every failure is an Error naming the file and the cause.
class ImageWriter {
public:
    /// Refuses several pages for any format but TIFF.
    ImageWriter(std::filesystem::path path, int pageCount, const SaveOptions& options = {});
    ~ImageWriter();

    /// @throws Cancelled
    void write(const Image& page, const Progress& progress = {});
    /// Refuses unless all pages were written. Returns each warning once.
    Warnings commit();

private:
    std::filesystem::path path_;
    ImageFormat format_;
    int pageCount_;
    int pagesWritten_ = 0;
    bool failed_ = false;
    int quality_;
    std::optional<SampleType> sampleType_;
    AtomicFile file_;
    std::unique_ptr<TiffWriter> tiff_;
    Warnings warnings_;
};

/// Whether the extension is that of a format which can be read.
[[nodiscard]] bool hasImageExtension(const std::filesystem::path& path);

/// Whether the extension is that of a format which can be written.
[[nodiscard]] bool canWriteImage(const std::filesystem::path& path);

/// Fails before long work where saving an image would fail after it.
/// @throws FileExists, or Error for an unknown extension or a missing or read-only folder.
void requireWritable(const std::filesystem::path& path, bool overwrite);

} // namespace patchlab
