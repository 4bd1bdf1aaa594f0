#pragma once

#include "core/image/mask.h"
#include "core/io/image_format.h"
#include "core/io/sample_conversion.h"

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
    /// Whether the file was saved with a record that has this part.
    [[nodiscard]] bool hasRecord(std::string_view record);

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
    [[nodiscard]] const ImageFormat& format() const { return destination_.format; }
    /// Of the page written last.
    [[nodiscard]] SampleType storedType() const { return destination_.storedType; }
    /// Both hold for all pages, and come before the first. Without a range, the first page's is stretched.
    void setSampleType(SampleType type) { sampleType_ = type; }
    void setRange(ValueRange range) { range_ = range; }
    /// @throws Error if the format cannot hold a page of this size.
    void requireRoomFor(const Image& page) const;
    /// @throws Cancelled
    void write(const Image& page, const Progress& progress = {});
    /// Refuses unless all pages were written. Returns each warning once.
    /// @throws Cancelled, and then replaces nothing.
    Warnings commit(const Progress& progress = {});

private:
    Destination destination_;
    std::optional<SampleType> sampleType_;
    std::optional<ValueRange> range_;
    std::unique_ptr<PageWriter> pages_;
    int pagesWritten_ = 0;
    bool failed_ = false;
};

/// The mask in a file, with one page or one for each page of the stack that `image` is from.
[[nodiscard]] Mask readMask(const std::filesystem::path& path, const Image& image);

/// The colour that the file gives each channel, as 0xRRGGBB; empty if it gives none. `firstPage` is that of the file.
[[nodiscard]] std::vector<std::uint32_t> channelColours(const Image& firstPage);

/// Fails before long work where saving an image would fail after it.
/// @throws FileExists, or Error for an unknown extension or a missing or read-only folder.
void requireWritable(const std::filesystem::path& path, bool overwrite);

} // namespace patchlab
