#pragma once

#include <bit>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// TIFF pages and EXIF blocks as raw tags. libtiff cannot pass on a tag that it does not know, or parse a bare block.

namespace patchlab {

enum class TiffType { Byte = 1, Ascii = 2, Short = 3, Long = 4, Rational = 5, Undefined = 7, Double = 12, Long8 = 16 };

/// Added to the number of a tag that comes a second time, as the descriptions of OME and ImageJ do in one file.
inline constexpr int repeatedTag = 1 << 16;

struct TiffTag;
using TiffDirectory = std::map<int, TiffTag>;

struct TiffTag {
    TiffType type = TiffType::Undefined;
    std::string bytes;                   ///< The values, little-endian whatever the file's order.
    std::vector<TiffDirectory> children; ///< What the tag points to, such as the EXIF or GPS directory.

    [[nodiscard]] std::size_t count() const;
    /// @throws Error if there is no such value.
    [[nodiscard]] double number(std::size_t index = 0) const;
};

[[nodiscard]] TiffTag shortTag(int value, int count = 1);
[[nodiscard]] TiffTag longTag(std::span<const std::uint64_t> values, bool wide = false);
[[nodiscard]] TiffTag rationalTag(double value);
[[nodiscard]] TiffTag textTag(std::string_view text);

/// The tag's first value, or `fallback` if it is missing.
[[nodiscard]] double tagNumber(const TiffDirectory& tags, int id, double fallback);
/// The same for counts and codes.
[[nodiscard]] int tagInteger(const TiffDirectory& tags, int id, int fallback);
[[nodiscard]] std::string tagText(const TiffDirectory& tags, int id);

/// Reads classic TIFF and BigTIFF of either byte order.
class TiffParser {
public:
    /// An EXIF block has at most two pages, and the second, its thumbnail's, is passed over if it is broken.
    /// @throws Error if the chain of pages is broken or too long.
    explicit TiffParser(std::istream& stream, bool exif = false);

    [[nodiscard]] int pageCount() const { return static_cast<int>(pages_.size()); }
    [[nodiscard]] std::endian byteOrder() const { return order_; }
    /// Tags that point outside the file are left out.
    [[nodiscard]] TiffDirectory page(int index);
    [[nodiscard]] std::uint64_t offsetOf(int page) const { return pages_.at(page); }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// @throws Error if the range leaves the file.
    [[nodiscard]] std::string bytesAt(std::uint64_t offset, std::uint64_t size);

private:
    std::string entriesAt(std::uint64_t offset);
    TiffDirectory directoryAt(std::uint64_t offset, int depth);

    std::istream& stream_;
    std::uint64_t size_ = 0;
    std::uint64_t budget_ = 0; ///< Bytes of tags that the current page may still claim.
    std::endian order_ = std::endian::little;
    int offsetSize_ = 4;
    std::vector<std::uint64_t> pages_;
};

/// A little-endian directory with its values and children, to be placed at the even offset `position`.
/// Unless it is the `last`, it points to another one straight after it.
[[nodiscard]] std::string serialiseDirectory(const TiffDirectory& tags, std::uint64_t position, bool bigTiff,
                                             bool last = true);

} // namespace patchlab
