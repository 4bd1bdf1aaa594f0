#include "core/io/metadata/calibration.h"

#include "core/io/metadata/tiff_description.h"
#include "core/support/parsing.h"

#include <fmt/format.h>
#include <tiff.h>

#include <regex>
#include <sstream>

namespace patchlab {
namespace {

/// A straight line is function 0, with the value c0 + c1 × sample. `min` and `max` are the samples shown as black and
/// white.
std::string rescaledImageJ(const TiffDirectory& tags, double offset, double scale, bool convertible,
                           Warnings& warnings) {
    static const std::regex aboutValues("cf|c[0-9]|vunit|min|max");
    const auto number = [&](std::string_view key) { return parseWhole<double>(imageJValue(tags, key)).value_or(0); };
    const std::map<std::string, double> converted{{"c0", number("c0") + number("c1") * offset},
                                                  {"c1", number("c1") / scale},
                                                  {"min", (number("min") - offset) * scale},
                                                  {"max", (number("max") - offset) * scale}};
    convertible = convertible && number("cf") == 0;
    std::istringstream lines(tagText(tags, TIFFTAG_IMAGEDESCRIPTION));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        const std::string key = line.substr(0, line.find('='));
        if (key.size() < 6 && !convertible && std::regex_match(key, aboutValues)) {
            warnings.emplace_back(
                "ImageJ's calibration and display range do not fit the new values, so they were dropped.");
        } else {
            text += converted.contains(key) ? fmt::format("{}={}\n", key, converted.at(key)) : line + '\n';
        }
    }
    return text;
}

void convertCalibration(Image& image, double offset, double scale, bool convertible, Warnings& warnings) {
    FileMetadata metadata = metadataOf(image);
    if (isImageJ(metadata.tags)) {
        metadata.tags[TIFFTAG_IMAGEDESCRIPTION] =
            textTag(rescaledImageJ(metadata.tags, offset, scale, convertible, warnings));
    }
    if (const std::string gdal = tagText(metadata.tags, TIFFTAG_GDAL_METADATA);
        std::ranges::any_of(std::array{"role=\"scale\"", "role=\"offset\"", "STATISTICS_"},
                            [&](const char* mark) { return gdal.find(mark) != std::string::npos; })) {
        metadata.tags.erase(TIFFTAG_GDAL_METADATA);
        warnings.emplace_back("GDAL's metadata gave the scale or statistics of the old values, so it was dropped.");
    }
    image.info().metadata = std::make_shared<const FileMetadata>(std::move(metadata));
}

} // namespace

void rescaleCalibration(Image& image, double offset, double scale, Warnings& warnings) {
    if ((offset != 0 || scale != 1) && image.info().metadata) {
        convertCalibration(image, offset, scale, !image.info().invertedFrom, warnings);
    }
}

void dropCalibration(Image& image) {
    Warnings expected;
    convertCalibration(image, 0, 1, false, expected);
}

void warnOfIdleCalibration(const Image& image, Warnings& warnings) {
    if (!imageJValue(metadataOf(image).tags, "cf").empty()) {
        warnings.emplace_back("ImageJ applies no calibration to floats, so it will show the stored values.");
    }
}

} // namespace patchlab
