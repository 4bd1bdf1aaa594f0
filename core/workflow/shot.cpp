#include "core/workflow/shot.h"

#include "core/io/metadata/file_metadata.h"

#include <fmt/format.h>
#include <tiff.h>

namespace patchlab {

std::vector<std::string> shotDetailsOf(const Image& image) {
    const TiffDirectory& tags = metadataOf(image).tags;
    const std::string make = tagText(tags, TIFFTAG_MAKE);
    const std::string model = tagText(tags, TIFFTAG_MODEL);
    const std::string brand = make.substr(0, make.find(' ')); // Without "CORPORATION" and the like.
    std::vector<std::string> details{model.starts_with(brand) ? model : brand + ' ' + model};
    if (const auto exif = tags.find(TIFFTAG_EXIFIFD); exif != tags.end() && !exif->second.children.empty()) {
        const TiffDirectory& shot = exif->second.children.front();
        const auto speed = shot.find(EXIFTAG_ISOSPEEDRATINGS);
        const bool known = speed != shot.end() && speed->second.type == TiffType::Short && speed->second.count() > 0;
        details.push_back(tagText(shot, EXIFTAG_LENSMODEL));
        details.push_back(known ? fmt::format("ISO {}", speed->second.number()) : "");
    }
    std::erase(details, "");
    return details;
}

} // namespace patchlab
