#pragma once

#include "core/io/formats/codec.h"
#include "core/io/formats/tiff_directory.h"

#include <filesystem>
#include <fstream>
#include <optional>

namespace patchlab {

/// Takes a page's pixels from OpenImageIO, and their meaning from its tags.
class TiffReader {
public:
    explicit TiffReader(const std::filesystem::path& path);

    [[nodiscard]] int pageCount() const { return parser_.pageCount(); }
    [[nodiscard]] Image read(int page, const Progress& progress);

private:
    Image decode(int page, const TiffDirectory& tags, const Progress& progress);

    std::filesystem::path path_;
    std::ifstream stream_;
    TiffParser parser_;
    std::optional<Decoder> decoder_;
    bool decodesInks_ = false;
};

} // namespace patchlab
