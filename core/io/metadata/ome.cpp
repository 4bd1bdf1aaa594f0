#include "core/io/metadata/ome.h"

#include "core/io/image_format.h"

#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

namespace patchlab {
namespace {

constexpr const char* omePixels = "/*/*/*[local-name()='Pixels']";
constexpr const char* omeFiles = "//*[local-name()='UUID'][@FileName]";

/// Tells the `UUID` elements that name this file from those that name the others of its set.
class OwnFile {
public:
    OwnFile(const pugi::xml_document& document, std::string name)
        : id_(document.document_element().attribute("UUID").value()), name_(std::move(name)) {
        for (const pugi::xpath_node& found : document.select_nodes(omeFiles)) {
            names_.insert(found.node().attribute("FileName").value());
        }
    }

    [[nodiscard]] bool is(const pugi::xml_node& uuid) const {
        return !uuid || uuid.attribute("FileName").value() == name_ ||
               (id_.empty() ? names_.size() < 2 : uuid.child_value() == id_);
    }

private:
    std::string id_;
    std::string name_;
    std::set<std::string> names_;
};

/// An image's planes, counted in its `DimensionOrder`.
struct PlaneOrder {
    std::string letters; ///< The fastest first.
    std::vector<std::int64_t> sizes;

    PlaneOrder(const pugi::xml_node& pixels, int samples) : letters(pixels.attribute("DimensionOrder").value()) {
        std::erase_if(letters, [](char letter) { return axisKindOf(letter) == AxisKind::Other; });
        letters.resize(std::min<std::size_t>(letters.size(), 3));
        for (const char letter : letters) {
            const int size = pixels.attribute((std::string("Size") + letter).c_str()).as_int(1);
            sizes.push_back(std::clamp(letter == 'C' ? size / samples : size, 1, 1 << 20));
        }
    }

    [[nodiscard]] std::int64_t count() const {
        return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies());
    }
    [[nodiscard]] std::int64_t firstOf(const pugi::xml_node& block) const {
        std::int64_t plane = 0;
        for (std::size_t axis = letters.size(); axis-- > 0;) {
            plane = plane * sizes[axis] +
                    std::clamp<std::int64_t>(block.attribute((std::string("First") + letters[axis]).c_str()).as_int(),
                                             0, sizes[axis]);
        }
        return plane;
    }
    [[nodiscard]] StackPlace placeOf(std::int64_t plane, int image) const {
        StackPlace place{0, 0, 0, image};
        for (std::size_t axis = 0; axis < letters.size(); plane /= sizes[axis++]) {
            place.at(static_cast<int>(axisKindOf(letters[axis]))) = static_cast<int>(plane % sizes[axis]);
        }
        return place;
    }
};

} // namespace

std::vector<std::optional<StackPlace>> omePlaces(const std::string& description, const std::string& fileName,
                                                 int directories, int samplesPerPixel) {
    pugi::xml_document document;
    document.load_string(description.c_str());
    const OwnFile own(document, fileName);
    std::vector<std::optional<StackPlace>> places(directories);
    std::int64_t next = 0;
    for (int image = 0; const pugi::xpath_node& found : document.select_nodes(omePixels)) {
        const PlaneOrder order(found.node(), samplesPerPixel);
        const auto put = [&](std::int64_t directory, std::int64_t plane, std::int64_t count) {
            if (directory < 0 || directory + count > directories || plane + count > order.count()) {
                return false;
            }
            for (next = directory; next < directory + count; ++next) {
                if (std::exchange(places[next], order.placeOf(plane++, image))) {
                    return false;
                }
            }
            return true;
        };
        const pugi::xpath_node_set blocks = found.node().select_nodes("*[local-name()='TiffData']");
        if (blocks.empty() && !put(next, 0, order.count())) {
            return {};
        }
        for (const pugi::xpath_node& entry : blocks) {
            const pugi::xml_node block = entry.node();
            const int count = block.attribute("PlaneCount").as_int(block.attribute("IFD").empty() ? directories : 1);
            if (own.is(block.select_node("*[local-name()='UUID']").node()) &&
                !put(block.attribute("IFD").as_int(), order.firstOf(block), count)) {
                return {};
            }
        }
        ++image;
    }
    return places;
}

double nanometresIn(std::string_view unit) {
    static const std::map<std::string_view, double> units{
        {"nm", 1},      {"µm", 1e3},     {"μm", 1e3},      {"um", 1e3},         {"\\u00B5m", 1e3},
        {"\xB5m", 1e3}, {"micron", 1e3}, {"microns", 1e3}, {"micrometer", 1e3}, {"mm", 1e6}};
    return units.contains(unit) ? units.at(unit) : 0;
}

std::pair<double, Voxel> omeVoxel(const std::string& description) {
    pugi::xml_document document;
    document.load_string(description.c_str());
    const pugi::xml_node pixels = document.select_node(omePixels).node();
    const auto unit = [&](const char* name) { return std::string_view(pixels.attribute(name).as_string("µm")); };
    const double width = pixels.attribute("PhysicalSizeX").as_double();
    const double depth = pixels.attribute("PhysicalSizeZ").as_double();
    return {width > 0 && unit("PhysicalSizeXUnit") == unit("PhysicalSizeZUnit") ? depth / width : 0,
            {width * nanometresIn(unit("PhysicalSizeXUnit")), depth * nanometresIn(unit("PhysicalSizeZUnit"))}};
}

std::string renewedOme(const std::string& description, const TiffLayout& read, const TiffLayout& written,
                       Warnings& warnings) {
    constexpr std::array typeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float", "float", "double"};
    pugi::xml_document document;
    document.load_string(description.c_str(), pugi::parse_full | pugi::parse_ws_pcdata);
    bool changed = false;
    const auto set = [&](pugi::xml_attribute attribute, const auto& value) {
        changed = attribute.set_value(value) || changed;
    };
    for (const pugi::xpath_node& found : document.select_nodes(omePixels)) {
        if (read.sampleType != written.sampleType) {
            set(found.node().attribute("Type"), typeNames.at(static_cast<int>(written.sampleType)));
            found.node().remove_attribute("SignificantBits");
        }
        if (read.width != written.width || read.height != written.height) {
            set(found.node().attribute("SizeX"), written.width);
            set(found.node().attribute("SizeY"), written.height);
        }
    }
    // A name that only got a suffix is taken for that of a batch, which gives the others of the set the same.
    const std::size_t common = std::ranges::mismatch(read.fileName, written.fileName).in1 - read.fileName.begin();
    const std::string suffix = written.fileName.substr(
        common, written.fileName.size() - std::min(written.fileName.size(), read.fileName.size()));
    const bool asBatch = resultName(read.fileName, suffix) == written.fileName;
    const OwnFile own(document, read.fileName);
    for (const pugi::xpath_node& found : document.select_nodes(omeFiles)) {
        const pugi::xml_attribute name = found.node().attribute("FileName");
        if (own.is(found.node())) {
            set(name, written.fileName.c_str());
        } else if (asBatch) {
            set(name, std::filesystem::path(name.value()).replace_filename(resultName(name.value(), suffix)).c_str());
        } else {
            warnings.emplace_back("The OME description names other files of its set, by their old names.");
        }
    }
    std::ostringstream text;
    document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return changed ? text.str() : description;
}

} // namespace patchlab
