#pragma once

#include "core/io/file_metadata.h"
#include "core/io/image_file.h"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct tiff;

namespace patchlab {

/// Compresses pixels with libtiff, then adds the descriptive tags. OpenImageIO's writer stamps the time into the
/// file, so that no two saves are alike, and labels any three channels as RGB.
class TiffWriter {
public:
    TiffWriter(std::filesystem::path path, int pageCount);
    TiffWriter(const TiffWriter&) = delete;
    TiffWriter& operator=(const TiffWriter&) = delete;
    ~TiffWriter();

    void write(const Image& image, Warnings& warnings, const Progress& progress);
    void finish();

private:
    void open(const Image& firstPage);
    void check(bool succeeded) const;
    void setStorageTags(const Image& image, const TiffLayout& layout);
    void writePixels(const Image& image, const TiffLayout& layout, const Progress& progress);

    std::filesystem::path path_;
    int pageCount_;
    bool bigTiff_ = false;
    bool forImageJ_ = false;
    std::string error_; ///< libtiff's first complaint.
    std::vector<TiffDirectory> descriptions_;
    std::unique_ptr<tiff, void (*)(tiff*)> file_;
};

} // namespace patchlab
