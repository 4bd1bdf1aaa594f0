#include "core/io/metadata/page_axes.h"

#include "core/io/bytes.h"
#include "core/io/metadata/tiff_description.h"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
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
    std::erase_if(axes, [](const StackAxis& axis) { return axis.size == 1; });
    return axes;
}

/// Several images in one file, such as a stage's positions, are one more axis.
std::vector<StackAxis> omeAxes(const pugi::xpath_node_set& images, int samples) {
    const pugi::xml_node pixels = images.first().node();
    std::vector<StackAxis> axes;
    for (const char letter : std::string_view(pixels.attribute("DimensionOrder").value())) {
        if (const int size = pixels.attribute((std::string("Size") + letter).c_str()).as_int(1);
            letter != 'X' && letter != 'Y') {
            axes.push_back({axisKindOf(letter), letter == 'C' ? std::max(1, size / samples) : size});
        }
    }
    axes.push_back({AxisKind::Other, static_cast<int>(images.size())});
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

} // namespace

std::vector<StackAxis> describedAxes(const TiffDirectory& firstPage) {
    const int samples = std::max(1, tagInteger(firstPage, TIFFTAG_SAMPLESPERPIXEL, 1));
    pugi::xml_document document;
    document.load_string(tagText(firstPage, TIFFTAG_IMAGEDESCRIPTION).c_str());
    if (const auto images = document.select_nodes("/*/*/*[local-name()='Pixels']"); !images.empty()) {
        return omeAxes(images, samples);
    }
    return isImageJ(firstPage) ? imageJAxes(firstPage, samples) : tifffileAxes(tifffileDescription(firstPage), samples);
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
