#include "core/io/metadata/tiff_directory.h"

#include "core/io/bytes.h"
#include "core/io/image_format.h"

#include <fmt/format.h>
#include <tiff.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <istream>
#include <numeric>
#include <set>

namespace patchlab {

namespace {

constexpr std::uint64_t maxTagBytesPerPage = 256 << 20;

/// Zero for a type that does not exist.
int valueSize(TiffType type) {
    constexpr std::array sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    const auto index = static_cast<std::size_t>(type);
    return index < sizes.size() ? sizes[index] : 0;
}

bool isFraction(TiffType type) {
    return type == TiffType::Rational || static_cast<int>(type) == TIFF_SRATIONAL;
}

bool pointsToDirectory(int id) {
    return id == TIFFTAG_EXIFIFD || id == TIFFTAG_GPSIFD || id == TIFFTAG_INTEROPERABILITYIFD || id == TIFFTAG_SUBIFD;
}

} // namespace

std::size_t TiffTag::count() const {
    return bytes.size() / valueSize(type);
}

double TiffTag::number(std::size_t index) const {
    const std::uint64_t bits = numberAt(bytes, index * valueSize(type), valueSize(type));
    if (isFraction(type)) {
        return bits >> 32 == 0 ? 0 : static_cast<double>(bits & 0xffffffff) / static_cast<double>(bits >> 32);
    }
    if (static_cast<int>(type) == TIFF_FLOAT) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    return type == TiffType::Double ? std::bit_cast<double>(bits) : static_cast<double>(bits);
}

TiffTag shortTag(int value, int count) {
    TiffTag tag{TiffType::Short};
    while (count-- > 0) {
        tag.bytes += numberBytes(value, 2);
    }
    return tag;
}

TiffTag longTag(std::span<const std::uint64_t> values, bool wide) {
    TiffTag tag{wide ? TiffType::Long8 : TiffType::Long};
    for (const std::uint64_t value : values) {
        tag.bytes += numberBytes(value, valueSize(tag.type));
    }
    return tag;
}

TiffTag rationalTag(double value) {
    const long long denominator = value < 400'000 ? 10'000 : 1;
    const long long numerator = std::llround(value * static_cast<double>(denominator));
    const long long common = std::gcd(numerator, denominator);
    return {TiffType::Rational, numberBytes(numerator / common, 4) + numberBytes(denominator / common, 4)};
}

TiffTag textTag(std::string_view text) {
    return {TiffType::Ascii, std::string(text) + '\0'};
}

double tagNumber(const TiffDirectory& tags, int id, double fallback) {
    const auto found = tags.find(id);
    return found == tags.end() || found->second.count() == 0 ? fallback : found->second.number();
}

int tagInteger(const TiffDirectory& tags, int id, int fallback) {
    const double value = tagNumber(tags, id, fallback);
    return value >= 0 ? static_cast<int>(std::min<double>(value, std::numeric_limits<int>::max())) : fallback;
}

std::string tagText(const TiffDirectory& tags, int id) {
    const auto found = tags.find(id);
    return found == tags.end() ? std::string() : found->second.bytes.substr(0, found->second.bytes.find('\0'));
}

TiffParser::TiffParser(std::istream& stream, bool exif)
    : stream_(stream), size_(stream.seekg(0, std::ios::end).tellg()) {
    order_ = bytesAt(0, 2) == "MM" ? std::endian::big : std::endian::little;
    offsetSize_ = numberAt(bytesAt(2, 2), 0, 2, order_) == TIFF_VERSION_BIG ? 8 : 4;
    std::set<std::uint64_t> seen;
    for (std::uint64_t link = offsetSize_; !exif || pageCount() < 2;) {
        const std::uint64_t offset = numberAt(bytesAt(link, offsetSize_), 0, offsetSize_, order_);
        if (offset == 0 || !seen.insert(offset).second) {
            break;
        }
        if (pageCount() == maxImagePages) {
            throw Error(fmt::format("it has more pages than the limit of {}", maxImagePages));
        }
        try {
            link = offset + (offsetSize_ == 8 ? 8 : 2) + entriesAt(offset).size();
        } catch (const Error&) {
            if (!exif) {
                throw;
            }
            break;
        }
        pages_.push_back(offset);
        if (exif && link + offsetSize_ > size_) {
            break;
        }
    }
    if (pages_.empty()) {
        throw Error("it has no pages");
    }
}

TiffDirectory TiffParser::page(int index) {
    budget_ = maxTagBytesPerPage;
    return directoryAt(pages_.at(index), 0);
}

std::string TiffParser::bytesAt(std::uint64_t offset, std::uint64_t size) {
    if (offset > size_ || size > size_ - offset) {
        throw Error("the file is truncated");
    }
    std::string bytes(size, '\0');
    if (!stream_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
        throw Error("the file is truncated");
    }
    return bytes;
}

std::string TiffParser::entriesAt(std::uint64_t offset) {
    const int countSize = offsetSize_ == 8 ? 8 : 2;
    const std::uint64_t count = numberAt(bytesAt(offset, countSize), 0, countSize, order_);
    if (count > 4096) {
        throw Error("its list of tags is damaged");
    }
    return bytesAt(offset + countSize, count * (4 + 2 * offsetSize_));
}

TiffDirectory TiffParser::directoryAt(std::uint64_t offset, int depth) {
    const std::string entries = entriesAt(offset);
    TiffDirectory tags;
    for (std::size_t at = 0; at < entries.size(); at += 4 + 2 * offsetSize_) {
        auto id = static_cast<int>(numberAt(entries, at, 2, order_));
        if (id == TIFFTAG_IMAGEDESCRIPTION && tagText(tags, id).empty()) {
            tags.erase(id);
        } else if (id == TIFFTAG_IMAGEDESCRIPTION) {
            id += repeatedTag;
        }
        TiffTag tag{static_cast<TiffType>(numberAt(entries, at + 2, 2, order_))};
        const std::uint64_t count = numberAt(entries, at + 4, offsetSize_, order_);
        const std::uint64_t size = count * valueSize(tag.type);
        if (size == 0 || count > budget_ || size > budget_ || tags.contains(id)) {
            continue;
        }
        budget_ -= size;
        try {
            const std::size_t value = at + 4 + offsetSize_;
            tag.bytes = size <= static_cast<std::uint64_t>(offsetSize_)
                            ? entries.substr(value, size)
                            : bytesAt(numberAt(entries, value, offsetSize_, order_), size);
            // IPTC is a run of bytes in any file, though Photoshop declares it as longs.
            if (order_ == std::endian::big && id != TIFFTAG_RICHTIFFIPTC) {
                swapBytes(tag.bytes, isFraction(tag.type) ? 4 : valueSize(tag.type));
            }
            for (std::size_t i = 0; pointsToDirectory(id) && depth < 2 && i < std::min<std::size_t>(count, 8); ++i) {
                const int width = valueSize(tag.type);
                tag.children.push_back(directoryAt(numberAt(tag.bytes, i * width, width), depth + 1));
            }
        } catch (const Error&) {
            continue; // Editors often leave a dangling tag behind, which is no reason to refuse the picture.
        }
        if (!pointsToDirectory(id) || !tag.children.empty()) {
            tags.emplace(id, std::move(tag));
        }
    }
    return tags;
}

std::string serialiseDirectory(const TiffDirectory& tags, std::uint64_t position, bool bigTiff, bool last) {
    const int offsetSize = bigTiff ? 8 : 4;
    std::string entries = numberBytes(tags.size(), bigTiff ? 8 : 2);
    const std::uint64_t valuesStart = position + entries.size() + tags.size() * (4 + 2 * offsetSize) + offsetSize;
    std::string values;
    std::multimap<int, const TiffTag&> inOrder;
    for (const auto& [id, tag] : tags) {
        inOrder.emplace(id % repeatedTag, tag);
    }
    for (const auto& [id, tag] : inOrder) {
        const std::uint64_t next = valuesStart + values.size();
        entries += numberBytes(id, 2);
        if (!tag.children.empty()) {
            entries += numberBytes(bigTiff ? TIFF_IFD8 : TIFF_LONG, 2) + numberBytes(1, offsetSize) +
                       numberBytes(next, offsetSize);
            values += serialiseDirectory(tag.children.front(), next, bigTiff);
            continue;
        }
        entries += numberBytes(static_cast<int>(tag.type), 2) + numberBytes(tag.count(), offsetSize);
        if (std::ssize(tag.bytes) <= offsetSize) {
            entries += tag.bytes + std::string(offsetSize - tag.bytes.size(), '\0');
        } else {
            entries += numberBytes(next, offsetSize);
            values += tag.bytes + std::string(tag.bytes.size() % 2, '\0');
        }
    }
    const std::uint64_t end = valuesStart + values.size();
    return entries + numberBytes(last ? 0 : end, offsetSize) + values;
}

} // namespace patchlab
