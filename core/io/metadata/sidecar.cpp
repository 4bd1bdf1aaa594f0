#include "core/io/metadata/sidecar.h"

#include "core/io/atomic_file.h"
#include "core/support/error.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

namespace patchlab {
namespace {

constexpr std::array catalogueFields{"xmp:Rating", "xmp:Label",      "dc:subject", "lr:hierarchicalSubject",
                                     "dc:title",   "dc:description", "dc:creator", "dc:rights"};

/// darktable adds to the name, and Adobe's programs replace the extension.
std::optional<std::filesystem::path> sidecarOf(const std::filesystem::path& picture) {
    for (const char* extension : {".xmp", ".XMP"}) {
        for (const auto& path : {std::filesystem::path(picture) += extension,
                                 std::filesystem::path(picture).replace_extension(extension)}) {
            if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) {
                return path;
            }
        }
    }
    return std::nullopt;
}

/// A simple field may be an attribute or an element.
pugi::xpath_node_set fieldsIn(const pugi::xml_document& packet, const char* name) {
    return packet.select_nodes(
        fmt::format("//rdf:RDF/rdf:Description/@{0} | //rdf:RDF/rdf:Description/{0}", name).c_str());
}

std::string withFieldsOf(const pugi::xml_document& sidecar, const std::string& own) {
    pugi::xml_document packet;
    if (!packet.load_buffer(own.data(), own.size()) || !packet.select_node("//rdf:RDF")) {
        packet.load_string(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/">)"
                           R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/></x:xmpmeta>)");
    }
    pugi::xml_node added = packet.select_node("//rdf:RDF").node().append_child("rdf:Description");
    for (const auto& [name, value] : {std::pair("rdf:about", ""),
                                      {"xmlns:xmp", "http://ns.adobe.com/xap/1.0/"},
                                      {"xmlns:dc", "http://purl.org/dc/elements/1.1/"},
                                      {"xmlns:lr", "http://ns.adobe.com/lightroom/1.0/"}}) {
        added.append_attribute(name) = value;
    }
    for (const char* name : catalogueFields) {
        if (const pugi::xpath_node field = fieldsIn(sidecar, name).first()) {
            for (const pugi::xpath_node& old : fieldsIn(packet, name)) {
                old.attribute() ? old.parent().remove_attribute(old.attribute())
                                : old.parent().remove_child(old.node());
            }
            field.attribute() ? static_cast<void>(added.append_copy(field.attribute()))
                              : static_cast<void>(added.append_copy(field.node()));
        }
    }
    std::ostringstream text;
    packet.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return text.str();
}

} // namespace

void adoptSidecar(const std::filesystem::path& picture, FileMetadata& metadata) {
    constexpr std::size_t largest = 20'000'000; // Brush masks make them large.
    const std::optional<std::filesystem::path> path = sidecarOf(picture);
    if (!path) {
        return;
    }
    try {
        const std::string bytes = readFile(*path, largest);
        pugi::xml_document sidecar;
        if (const pugi::xml_parse_result parsed = sidecar.load_buffer(bytes.data(), bytes.size()); !parsed) {
            throw Error(parsed.description());
        }
        metadata.xmp = withFieldsOf(sidecar, metadata.xmp);
        if (sidecar.select_node(
                "//rdf:Description[@*[starts-with(name(), 'crs:') or starts-with(name(), 'darktable:')]]")) {
            metadata.lostOnReading.emplace_back("The editor's settings in the XMP sidecar were left there.");
        }
    } catch (const Error& failure) {
        metadata.lostOnReading.push_back(fmt::format("The rating and keywords in {} could not be read: {}.",
                                                     path->filename().string(), failure.what()));
    }
}

} // namespace patchlab
