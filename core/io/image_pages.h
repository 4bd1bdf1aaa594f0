#pragma once

#include "core/io/image_format.h"

namespace patchlab {

/// Reads the pages of an image file one at a time. Every failure is an Error naming the file and the cause.
class ImageReader {
public:
    /// With the `stamp` of an earlier reader, refuses a file that has changed since.
    explicit ImageReader(std::filesystem::path path, const std::optional<FileStamp>& stamp = {});

    [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
    [[nodiscard]] int pageCount() const { return pages_->pageCount(); }
    /// Empty if the file names none, or such as do not fit its pages; a warning is added then.
    [[nodiscard]] StackAxes axes(Warnings& warnings);
    /// Wide samples may come with an offset.
    /// @throws Cancelled
    [[nodiscard]] Image read(int page = 0, const Progress& progress = {});
    /// Whether the file was saved with this record, or is of a format that has no place for one.
    [[nodiscard]] bool mayHaveRecord(std::string_view record);

private:
    void requireUnchanged() const;

    std::filesystem::path path_;
    FileStamp stamp_;
    const ImageFormat* format_ = nullptr;
    std::unique_ptr<PageReader> pages_;
};

/// Writes an image file page by page. Nothing appears under its name before `commit()`.
/// Every failure is an Error naming the file and the cause.
class ImageWriter {
public:
    /// `record` says how the pages were made, and begins with `recordStart`.
    ImageWriter(const std::filesystem::path& path, int pageCount, const SaveOptions& options = {},
                std::string record = {});

    [[nodiscard]] int pageCount() const { return destination_.pageCount; }
    /// @throws Cancelled
    void write(const Image& page, const Progress& progress = {});
    /// Refuses unless all pages were written. Returns each warning once.
    /// @throws Cancelled, and then replaces nothing.
    Warnings commit(const Progress& progress = {});

private:
    Destination destination_;
    std::optional<SampleType> sampleType_;
    std::unique_ptr<PageWriter> pages_;
    int pagesWritten_ = 0;
    bool failed_ = false;
};

/// The colour that the file gives each channel, as 0xRRGGBB; empty if it gives none. `firstPage` is that of the file.
[[nodiscard]] std::vector<std::uint32_t> channelColours(const Image& firstPage);

/// Fails before long work where saving an image would fail after it.
/// @throws FileExists, or Error for an unknown extension or a missing or read-only folder.
void requireWritable(const std::filesystem::path& path, bool overwrite);

} // namespace patchlab
