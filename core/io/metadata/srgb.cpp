#include "core/io/metadata/srgb.h"

#include "core/io/bytes.h"

#include <tiff.h>

#include <cmath>

// The profile follows ICC.1, version 2.1, which every reader knows.

namespace patchlab {
namespace {

std::string iccNumber(std::uint64_t value, int size = 4) {
    return numberBytes(value, size, std::endian::big);
}

std::string iccPoint(double x, double y, double z) {
    const auto fixed = [](double value) { return iccNumber(std::lround(value * 65536)); };
    return fixed(x) + fixed(y) + fixed(z);
}

std::string iccValue(const char* type, const std::string& bytes) {
    return type + iccNumber(0) + bytes;
}

std::string srgbCurve() {
    constexpr int steps = 1024;
    std::string table = iccNumber(steps);
    for (int step = 0; step < steps; ++step) {
        const double coded = step / (steps - 1.0);
        table += iccNumber(
            std::lround(65535 * (coded < 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4))), 2);
    }
    return iccValue("curv", table);
}

std::string srgbProfile(bool colour) {
    constexpr std::size_t headerBytes = 128;
    constexpr std::size_t otherScripts = 78; // The description's empty Unicode and Macintosh forms.
    const std::string d50 = iccPoint(0.96420, 1, 0.82491);
    const std::string name = std::string(colour ? "sRGB" : "Grey with the curve of sRGB") + '\0';
    std::vector<std::pair<const char*, std::string>> tags{
        {"desc", iccValue("desc", iccNumber(name.size()) + name + std::string(otherScripts, '\0'))},
        {"cprt", iccValue("text", std::string("No copyright") + '\0')},
        {"wtpt", iccValue("XYZ ", d50)},
        {colour ? "rTRC" : "kTRC", srgbCurve()}};
    if (colour) { // The primaries, adapted to D50.
        tags.insert(tags.end(), {{"gTRC", srgbCurve()},
                                 {"bTRC", srgbCurve()},
                                 {"rXYZ", iccValue("XYZ ", iccPoint(0.43607, 0.22249, 0.01392))},
                                 {"gXYZ", iccValue("XYZ ", iccPoint(0.38515, 0.71687, 0.09708))},
                                 {"bXYZ", iccValue("XYZ ", iccPoint(0.14307, 0.06061, 0.71410))}});
    }
    std::string table = iccNumber(tags.size());
    std::string values;
    const std::size_t start = headerBytes + 4 + 12 * tags.size();
    for (const auto& [signature, value] : tags) {
        table += signature + iccNumber(start + values.size()) + iccNumber(value.size());
        values += value + std::string((4 - value.size() % 4) % 4, '\0');
    }
    const std::string date = iccNumber(1999, 2) + iccNumber(1, 2) + iccNumber(1, 2) + iccNumber(0, 6);
    std::string header = iccNumber(start + values.size()) + iccNumber(0) + iccNumber(0x02100000) + "mntr" +
                         (colour ? "RGB " : "GRAY") + "XYZ " + date + "acsp" + std::string(28, '\0') + d50;
    header.resize(headerBytes);
    return header + table + values;
}

} // namespace

void markAsSrgb(int channels, FileMetadata& metadata, ImageInfo& info) {
    constexpr int interoperability = 40965; // It says so where the camera was set to Adobe RGB.
    const std::string profile = srgbProfile(channels == 3);
    info.iccProfile.assign(profile.begin(), profile.end());
    if (const auto exif = metadata.tags.find(TIFFTAG_EXIFIFD);
        exif != metadata.tags.end() && !exif->second.children.empty()) {
        exif->second.children.front()[EXIFTAG_COLORSPACE] = shortTag(1);
        exif->second.children.front().erase(interoperability);
    }
}

} // namespace patchlab
