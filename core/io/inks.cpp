#include "core/io/inks.h"

#include "core/image/planes.h"

#include <lcms2.h>

#include <cmath>

namespace patchlab {
namespace {

using ColourProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ColourTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

/// As an editor shows them: the paper is white, and the deepest ink black. Empty unless the profile is one of CMYK.
ColourTransform printedBy(std::span<const std::uint8_t> profile) {
    const ColourProfile press(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    const ColourProfile screen(cmsCreate_sRGBProfile(), cmsCloseProfile);
    return {press ? cmsCreateTransform(press.get(), TYPE_CMYK_16, screen.get(), TYPE_RGB_16,
                                       INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION)
                  : nullptr,
            cmsDeleteTransform};
}

} // namespace

Image inksToRgb(const Image& inks, FileMetadata& metadata, const Progress& progress) {
    const ColourTransform printed = printedBy(inks.info().iccProfile);
    metadata.lostOnReading.emplace_back(printed ? "CMYK was converted to sRGB by its colour profile."
                                                : "CMYK was converted to RGB without a colour profile.");
    Image image(inks.width(), inks.height(), inks.info().alpha ? 4 : 3, inks.info());
    image.info().invertedFrom.reset();
    image.info().iccProfile.clear();
    constexpr double full = 65535;
    const double scale = full / *inks.info().peak;
    const auto width = static_cast<std::size_t>(inks.width());
    forEachRow(inks.height(), progress, [&](int y) {
        std::vector<std::array<std::uint16_t, 4>> amounts(width);
        std::vector<std::array<std::uint16_t, 3>> colours(width);
        for (int x = 0; x < inks.width(); ++x) {
            for (int ink = 0; ink < 4; ++ink) {
                amounts[x][ink] = cv::saturate_cast<std::uint16_t>(scale * inks.at(x, y, ink));
            }
        }
        if (printed) {
            cmsDoTransform(printed.get(), amounts.data(), colours.data(), inks.width());
        }
        for (int x = 0; x < inks.width(); ++x) {
            for (int c = 0; c < 3; ++c) {
                const double colour = printed ? colours[x][c] : (full - amounts[x][c]) * (full - amounts[x][3]) / full;
                image.at(x, y, c) = static_cast<float>(std::round(colour / scale));
            }
        }
    });
    if (inks.info().alpha) {
        std::ranges::copy(inks.plane(inks.channels() - 1), image.plane(3).begin());
    }
    return image;
}

} // namespace patchlab
