#include "core/io/metadata/tiff_description.h"

#include "core/io/bytes.h"
#include "core/io/metadata/ome.h"
#include "core/support/parsing.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tiff.h>

#include <set>
#include <sstream>

namespace patchlab {

namespace {

constexpr int imageJSizesTag = 50838;
constexpr int imageJDataTag = 50839;

/// `sizes` gives the length of a header and of each entry. The header lists the kinds of entry, each with a count.
std::string swappedImageJData(const TiffTag& sizes, std::string_view data) {
    const auto sizeOf = [&](std::size_t index) { return numberAt(sizes.bytes, 4 * index, 4); };
    const std::string_view header = slice(data, 0, sizeOf(0));
    std::string swapped(header);
    swapBytes(swapped, 4);
    std::size_t index = 1;
    for (std::size_t at = 4; at + 8 <= header.size(); at += 8) {
        const std::string_view kind = header.substr(at, 4);
        const bool text = kind == "info" || kind == "labl" || kind == "prop";
        for (std::uint64_t left = numberAt(header, at + 4, 4, std::endian::big); left > 0; --left) {
            std::string entry(slice(data, swapped.size(), sizeOf(index++)));
            swapBytes(entry, kind == "rang" ? 8 : (text ? 2 : 1));
            swapped += entry;
        }
    }
    return swapped;
}

/// Keeps the unit and calibration.
std::string withoutStackLines(const std::string& description) {
    static const std::set<std::string> keys{"images", "channels", "slices", "frames", "hyperstack", "mode", "order"};
    std::istringstream lines(description);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        if (!keys.contains(line.substr(0, line.find('=')))) {
            kept += line + '\n';
        }
    }
    return kept;
}

} // namespace

nlohmann::ordered_json tifffileDescription(const TiffDirectory& tags) {
    const std::string text = tagText(tags, TIFFTAG_IMAGEDESCRIPTION);
    const auto shallow = [](int depth, auto /*event*/, const auto& /*value*/) { return depth < 32; };
    auto parsed = nlohmann::ordered_json::parse(text.starts_with('{') ? text : "{}", shallow, false);
    return parsed.contains("shape") && parsed["shape"].is_array() ? parsed : nlohmann::ordered_json::object();
}

std::vector<std::string_view> imageJEntries(const TiffDirectory& tags, std::string_view kind) {
    std::vector<std::string_view> entries;
    if (!tags.contains(imageJSizesTag) || !tags.contains(imageJDataTag)) {
        return entries;
    }
    const TiffTag& sizes = tags.at(imageJSizesTag);
    std::string_view rest = tags.at(imageJDataTag).bytes;
    std::size_t index = 0;
    const auto take = [&] {
        const std::string_view entry =
            rest.substr(0, index < sizes.count() ? static_cast<std::size_t>(std::abs(sizes.number(index++))) : 0);
        rest.remove_prefix(entry.size());
        return entry;
    };
    const std::string_view header = take();
    for (std::size_t at = 4; at + 8 <= header.size(); at += 8) {
        for (std::uint64_t left = numberAt(header, at + 4, 4); left > 0 && index < sizes.count(); --left) {
            const std::string_view entry = take();
            if (numberAt(header, at, 4) == numberAt(kind, 0, 4, std::endian::big)) {
                entries.push_back(entry);
            }
        }
    }
    return entries;
}

std::int64_t claimedPlanes(const TiffDirectory& tags) {
    constexpr int metaMorphPlanesTag = 33629;
    if (tags.contains(metaMorphPlanesTag)) {
        return static_cast<std::int64_t>(tags.at(metaMorphPlanesTag).count());
    }
    const int channels = tagInteger(tags, TIFFTAG_SAMPLESPERPIXEL, 1);
    if (const auto description = tifffileDescription(tags); description.contains("truncated")) {
        double planes =
            1.0 / channels / tagNumber(tags, TIFFTAG_IMAGEWIDTH, 1) / tagNumber(tags, TIFFTAG_IMAGELENGTH, 1);
        for (const auto& side : description["shape"]) {
            planes *= side.is_number() ? side.get<double>() : 0;
        }
        return std::llround(std::clamp(planes, 0.0, 1e9));
    }
    return imageJCount(tags, "images");
}

bool isImageJ(const TiffDirectory& tags) {
    return tagText(tags, TIFFTAG_IMAGEDESCRIPTION).starts_with("ImageJ=");
}

std::string imageJValue(const TiffDirectory& tags, std::string_view key) {
    const std::string description = tagText(tags, TIFFTAG_IMAGEDESCRIPTION);
    const std::size_t at = isImageJ(tags) ? description.find(fmt::format("\n{}=", key)) : std::string::npos;
    const std::size_t start = at + key.size() + 2;
    return at == std::string::npos ? "" : description.substr(start, description.find_first_of("\r\n", start) - start);
}

int imageJCount(const TiffDirectory& tags, std::string_view key) {
    return parseWhole<int>(imageJValue(tags, key)).value_or(1);
}

void makeImageJTagsLittleEndian(TiffDirectory& tags) {
    if (!tags.contains(imageJSizesTag) || !tags.contains(imageJDataTag)) {
        return;
    }
    try {
        tags[imageJDataTag].bytes = swappedImageJData(tags[imageJSizesTag], tags[imageJDataTag].bytes);
    } catch (const Error&) {
        tags.erase(imageJSizesTag); // ImageJ could not read them either.
        tags.erase(imageJDataTag);
    }
}

void renewDescription(TiffDirectory& tags, const TiffLayout& read, const TiffLayout& written, Warnings& warnings) {
    const bool samePlanes = read.pageCount == written.pageCount && read.channels == written.channels;
    const bool sameShape = samePlanes && read.width == written.width && read.height == written.height;
    const bool sameType = read.sampleType == written.sampleType && read.bits == written.bits;
    if (read.pageCount != written.pageCount) {
        tags.erase(TIFFTAG_PAGENUMBER);
        tags.erase(TIFFTAG_SUBFILETYPE);
        if (tags.erase(TIFFTAG_IMAGEDESCRIPTION + repeatedTag) > 0) {
            warnings.emplace_back("The second description was of all the pages, so it was dropped.");
        }
    }
    if (!sameType && tags.erase(TIFFTAG_COLORMAP) + tags.erase(TIFFTAG_TRANSFERFUNCTION) > 0) {
        warnings.emplace_back("The lookup table does not fit the new sample type, so it was dropped.");
    }
    const std::string description = tagText(tags, TIFFTAG_IMAGEDESCRIPTION);
    const bool ome = description.find("<OME") != std::string::npos;
    const bool tifffile = !tifffileDescription(tags).empty() || description.starts_with("shape=(");
    if (isImageJ(tags) && (read.pageCount != written.pageCount || (!samePlanes && read.compositeAsRgb))) {
        tags[TIFFTAG_IMAGEDESCRIPTION] = textTag(withoutStackLines(description));
        tags.erase(imageJSizesTag);
        tags.erase(imageJDataTag);
        warnings.emplace_back("ImageJ's stack layout, labels and overlays no longer fit, so they were dropped.");
    } else if ((tifffile && !sameShape) || (ome && !samePlanes)) {
        tags.erase(TIFFTAG_IMAGEDESCRIPTION);
        warnings.emplace_back("The description gave the old shape, so it was dropped.");
    } else if (ome) {
        tags[TIFFTAG_IMAGEDESCRIPTION] = textTag(renewedOme(description, read, written, warnings));
    } else if (auto shaped = tifffileDescription(tags); shaped.erase("truncated") > 0) {
        tags[TIFFTAG_IMAGEDESCRIPTION] = textTag(shaped.dump());
    }
}

} // namespace patchlab
