#include "core/io/metadata/embedded_pictures.h"

#include "core/io/bytes.h"

#include <pugixml.hpp>

#include <array>
#include <sstream>

namespace patchlab {
namespace {

void dropFromXmp(FileMetadata& metadata) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> properties{
        {{"xmp:Thumbnails", thumbnailDropped},
         {"xap:Thumbnails", thumbnailDropped},
         {"GImage:", extrasDropped},
         {"GCamera:MotionPhoto", extrasDropped},
         {"GCamera:MicroVideo", extrasDropped},
         {"Container:Directory", extrasDropped},
         {"hdrgm:", extrasDropped}}};
    for (const auto& [prefix, warning] : properties) {
        pugi::xml_document document;
        if (metadata.xmp.find(prefix) == std::string::npos ||
            !document.load_string(metadata.xmp.c_str(), pugi::parse_full | pugi::parse_ws_pcdata)) {
            continue;
        }
        const std::string query = "(//*|//@*)[starts-with(name(), '" + std::string(prefix) + "')]";
        pugi::xpath_node_set found = document.select_nodes(query.c_str());
        found.sort(true); // Children go before their parents.
        for (const pugi::xpath_node& property : found) {
            property.parent().remove_attribute(property.attribute());
            property.parent().remove_child(property.node());
        }
        if (!found.empty()) {
            std::ostringstream text;
            document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
            metadata.xmp = text.str();
            metadata.lostOnReading.emplace_back(warning);
        }
    }
}

/// A resource is "8BIM", its kind, a name and its data. The last two start with their size and are padded to be even.
void dropFromPhotoshop(FileMetadata& metadata) {
    constexpr std::array thumbnailKinds{0x409U, 0x40cU};
    std::string_view rest = metadata.photoshop;
    std::string kept;
    while (rest.size() > 6 && rest.starts_with("8BIM")) {
        const std::size_t sizeAt = 6 + (numberAt(rest, 6, 1) + 2) / 2 * 2;
        const std::size_t size = sizeAt + 4 <= rest.size() ? numberAt(rest, sizeAt, 4, std::endian::big) : 0;
        const std::string_view resource = rest.substr(0, sizeAt + 4 + size + size % 2);
        if (std::ranges::count(thumbnailKinds, numberAt(rest, 4, 2, std::endian::big)) > 0) {
            metadata.lostOnReading.emplace_back(thumbnailDropped);
        } else {
            kept += resource;
        }
        rest.remove_prefix(resource.size());
    }
    metadata.photoshop = kept.append(rest);
}

} // namespace

void dropEmbeddedPictures(FileMetadata& metadata) {
    dropFromXmp(metadata);
    dropFromPhotoshop(metadata);
}

} // namespace patchlab
