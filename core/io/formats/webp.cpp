#include "core/io/bytes.h"
#include "core/io/formats/codec.h"
#include "core/io/formats/exif.h"
#include "core/io/formats/formats.h"
#include "core/io/image_format.h"

#include <algorithm>

namespace patchlab {

Image readWebP(const std::filesystem::path& path, const Progress& progress) {
    constexpr char animationFlag = 0x02;
    constexpr char alphaFlag = 0x10;

    std::string bytes = readFile(path, maxCompressedFileBytes);
    const std::size_t end = slice(bytes, 0, 8 + numberAt(bytes, 4, 4)).size();
    // Only the extended header can announce more than 16384 × 16384 pixels.
    const bool extended = slice(bytes, 12, 4) == "VP8X";
    if (extended) {
        requireWithinLimits(numberAt(bytes, 24, 3) + 1, numberAt(bytes, 27, 3) + 1, 4);
        if ((bytes[20] & animationFlag) != 0) {
            throw Error("animated WebP is not supported; save its frames as the pages of a TIFF");
        }
    }
    Image image = Decoder("webp", path, bytes).read(0, progress.part(0, 0.5));
    if (image.info().alpha) {
        // OpenImageIO always premultiplies, which no division undoes. Told there is no alpha, it gives true colours.
        bytes.at(extended ? 20 : 24) &= ~alphaFlag;
        const Image colours = Decoder("webp", path, bytes).read(0, progress.part(0.5, 1));
        std::copy_n(colours.samples().begin(), 3 * colours.pixelCount(), image.samples().begin());
    }

    auto metadata = std::make_shared<FileMetadata>();
    for (std::size_t at = 12; at + 8 <= end;) {
        const std::string_view type = slice(bytes, at, 4);
        const std::string_view data = slice(bytes, at + 8, numberAt(bytes, at + 4, 4));
        if (type == "ICCP") {
            image.info().iccProfile.assign(data.begin(), data.end());
        } else if (type == "EXIF") {
            adoptExif(data, *metadata, image.info());
        } else if (type == "XMP ") {
            metadata->xmp = data;
        }
        at += 8 + data.size() + data.size() % 2;
    }
    image.info().metadata = metadata;
    progress.report(1);
    return image;
}

} // namespace patchlab
