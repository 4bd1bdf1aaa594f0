#pragma once

#include "core/io/encoding.h"
#include "core/io/metadata/file_metadata.h"

namespace patchlab {

/// Writes all pixels first and the directories last. libtiff would put a directory after each page, and ImageJ needs
/// the pages of a plain stack to follow each other without a gap.
class TiffWriter final : public PageWriter {
public:
    /// A file that outgrows `classicBytes` becomes a BigTIFF, which fewer programs read. ImageJ is not among them, so
    /// its stacks list only their first page instead, as its own do.
    explicit TiffWriter(Destination& destination, std::uint64_t classicBytes = 0xffffffff);

    void write(const Image& image, const Progress& progress) override;
    void finish() override;

private:
    struct Page {
        TiffDirectory tags;
        std::vector<std::uint64_t> offsets;
        std::vector<std::uint64_t> sizes;
    };

    void writePixels(const Image& image, const TiffLayout& layout, Page& page, const Progress& progress);
    [[nodiscard]] static std::string directory(Page& page, std::uint64_t position, bool bigTiff, bool last);

    Destination& to_;
    std::uint64_t classicBytes_;
    bool compressed_ = true;
    bool listsFirstOnly_ = false;
    std::vector<Page> pages_;
};

} // namespace patchlab
