#pragma once

#include "core/io/raster.h"

#include <filesystem>

struct tiff;

namespace patchlab {

/// Decodes the strips or tiles of a TIFF's pages with libtiff, and prints nothing.
class TiffDecoder {
public:
    TiffDecoder(const std::filesystem::path& path, TiffParser& parser);

    /// Fills `raster` with the page's samples: widened to whole bytes but not scaled, and YCbCr turned to RGB.
    /// `plane` counts the unlisted planes that follow a page without a gap.
    void decode(int page, int plane, Raster& raster, const Progress& progress);

private:
    void require(bool succeeded) const;
    void decodeBlock(std::uint32_t index, std::uint64_t shift, std::span<std::uint8_t> block, const ImageInfo& info);
    void render(Raster& raster);

    TiffParser& parser_;
    std::string complaint_;
    std::unique_ptr<tiff, void (*)(tiff*)> file_;
};

} // namespace patchlab
