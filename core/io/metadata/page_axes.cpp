#include "core/io/metadata/page_axes.h"

#include "core/io/bytes.h"
#include "core/io/metadata/ome.h"
#include "core/io/metadata/tiff_description.h"
#include "core/support/parsing.h"

#include <nlohmann/json.hpp>
#include <tiff.h>

namespace patchlab {
namespace {

std::vector<StackAxis> imageJAxes(const TiffDirectory& tags, int samples) {
    const int channels = imageJCount(tags, "channels");
    // A composite that is stored as RGB has its channels within each page.
    std::vector<StackAxis> axes{
        {AxisKind::Channel, channels == samples && tagInteger(tags, TIFFTAG_BITSPERSAMPLE, 1) > 8 ? 1 : channels},
        {AxisKind::Depth, imageJCount(tags, "slices")},
        {AxisKind::Time, imageJCount(tags, "frames")}};
    const std::string order = imageJValue(tags, "order");
    std::ranges::stable_sort(axes, {},
                             [&](const StackAxis& axis) { return order.find("tzc"[static_cast<int>(axis.kind)]); });
    std::erase_if(axes, [](const StackAxis& axis) { return axis.size == 1; });
    return axes;
}

/// The shape ends in the page's own axes, among which a planar page has its samples.
std::vector<StackAxis> tifffileAxes(const nlohmann::ordered_json& description, int samples) {
    const nlohmann::ordered_json letters = description.value("axes", nlohmann::ordered_json());
    const nlohmann::ordered_json shape = description.value("shape", nlohmann::ordered_json());
    std::vector<StackAxis> axes;
    for (std::size_t index = letters.is_string() ? std::min(shape.size(), letters.get<std::string>().size()) : 0;
         index-- > 0;) {
        const char letter = letters.get<std::string>()[index];
        const int size = shape[index].is_number_integer() ? shape[index].get<int>() : 0;
        if (letter != 'X' && letter != 'Y' && axes.empty() && samples > 1 && size == samples) {
            samples = 1;
        } else if (letter != 'X' && letter != 'Y') {
            axes.push_back({axisKindOf(letter), size});
        }
    }
    return axes;
}

/// ImageJ gives the resolution and the spacing in one unit, unless it names another for depth.
double imageJSliceStep(const TiffDirectory& tags) {
    const std::string unit = imageJValue(tags, "zunit");
    return unit.empty() || unit == imageJValue(tags, "unit")
               ? parseWhole<double>(imageJValue(tags, "spacing")).value_or(0) * tagNumber(tags, TIFFTAG_XRESOLUTION, 1)
               : 0;
}

Voxel imageJVoxel(const TiffDirectory& tags) {
    const std::string unit = imageJValue(tags, "unit");
    const std::string depthUnit = imageJValue(tags, "zunit");
    const double resolution = tagNumber(tags, TIFFTAG_XRESOLUTION, 0);
    return {resolution > 0 ? nanometresIn(unit) / resolution : 0,
            parseWhole<double>(imageJValue(tags, "spacing")).value_or(0) *
                nanometresIn(depthUnit.empty() ? unit : depthUnit)};
}

} // namespace

std::optional<StackAxes> describedAxes(const TiffDirectory& firstPage, const std::string& fileName,
                                       std::span<const int> directories) {
    const int samples = std::max(1, tagInteger(firstPage, TIFFTAG_SAMPLESPERPIXEL, 1));
    const std::string description = tagText(firstPage, TIFFTAG_IMAGEDESCRIPTION);
    StackAxes axes;
    double step = 0;
    if (description.find("DimensionOrder") != std::string::npos && description.starts_with('<')) {
        const auto all = omePlaces(description, fileName, directories.back() + 1, samples);
        std::vector<StackPlace> places;
        for (const int directory : directories) {
            if (all.empty() || !all[directory]) {
                return std::nullopt;
            }
            places.push_back(*all[directory]);
        }
        axes = StackAxes::ofPlaces(places);
        std::tie(step, axes.voxel) = omeVoxel(description);
    } else {
        const std::vector<StackAxis> claimed = isImageJ(firstPage)
                                                   ? imageJAxes(firstPage, samples)
                                                   : tifffileAxes(tifffileDescription(firstPage), samples);
        axes = claimed.empty() ? axes : StackAxes(claimed, static_cast<int>(directories.size()));
        axes.voxel = imageJVoxel(firstPage);
        if (claimed.empty()) {
            return axes;
        }
        step = imageJSliceStep(firstPage);
    }
    constexpr double likeliest = 100; // Beyond it, one of the two sizes is a placeholder.
    axes.sliceStep = step >= 1 / likeliest && step <= likeliest ? step : 1;
    return axes.list().empty() && directories.size() > 1 ? std::nullopt : std::optional(axes);
}

std::vector<std::uint32_t> describedColours(const TiffDirectory& firstPage) {
    constexpr std::size_t levels = 256;
    std::vector<std::uint32_t> colours;
    for (const std::string_view table : imageJEntries(firstPage, "luts")) {
        if (table.size() == 3 * levels) {
            const auto brightest = [&](int primary) { return numberAt(table, (primary + 1) * levels - 1, 1); };
            colours.push_back(brightest(0) << 16U | brightest(1) << 8U | brightest(2));
        }
    }
    return colours;
}

} // namespace patchlab
