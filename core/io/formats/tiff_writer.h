#pragma once

#include "core/io/file_metadata.h"
#include "core/io/formats/encoding.h"
#include "core/io/formats/libtiff_file.h"
#include "core/io/image_file.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace patchlab {

/// Compresses pixels with libtiff, then adds the descriptive tags. OpenImageIO's writer stamps the time into the
/// file, so that no two saves are alike, and labels any three channels as RGB.
class TiffWriter {
public:
    TiffWriter(std::filesystem::path path, int pageCount);

    void write(const Image& image, Warnings& warnings, const Progress& progress);
    void finish();

private:
    void open(const Image& firstPage);
    void setStorageTags(const Image& image, const TiffLayout& layout);
    void writePixels(const Image& image, const TiffLayout& layout, const Encoding& exact, const Progress& progress);

    std::filesystem::path path_;
    int pageCount_;
    bool bigTiff_ = false;
    bool forImageJ_ = false;
    std::vector<TiffDirectory> descriptions_;
    std::optional<LibtiffFile> file_;
};

} // namespace patchlab
