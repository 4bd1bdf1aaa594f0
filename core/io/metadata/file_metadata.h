#pragma once

#include "core/image/image.h"
#include "core/io/metadata/tiff_directory.h"

#include <optional>
#include <string>
#include <vector>

namespace patchlab {

struct PngChunk {
    std::string type;
    std::string data;
};

/// How a TIFF page was stored. Some tags and descriptions are true only of this very shape.
struct TiffLayout {
    int pageCount = 1;
    int width = 0;
    int height = 0;
    int channels = 0;
    SampleType sampleType = SampleType::UInt8;
    int bits = 8;
    bool planar = false;
    int tileWidth = 0; ///< Zero for strips.
    int tileHeight = 0;
    bool compressed = true;
    int alphaChannel = -1; ///< Where alpha lay, if further samples followed it.
    /// ImageJ labels three fluorescence channels as RGB.
    bool compositeAsRgb = false;
    bool falseColour = false; ///< The samples are measurements, which the tags' colour map shows.
    std::string fileName;
};

inline constexpr double centimetresPerInch = 2.54;
inline constexpr double metresPerInch = 0.0254;

/// The size of a pixel, as a JFIF, PNG or BMP header gives it.
struct PixelDensity {
    double x = 1;
    double y = 1;
    bool perInch = false; ///< Otherwise only the ratio has a meaning.
};

class FitsSource;
struct RawSource;

struct FileMetadata {
    /// The descriptive tags of a TIFF page or of an EXIF block: description, resolution, camera, GPS, ImageJ's...
    TiffDirectory tags;
    /// The EXIF block that `tags` came from, if any. Maker notes hold offsets, and survive only within it.
    std::string exif;
    std::string xmp;
    /// Photoshop's resource blocks, which hold the IPTC fields of a JPEG.
    std::string photoshop;
    std::vector<std::string> jpegComments;
    /// A JPEG's application segments that mean nothing here, each with its marker.
    std::vector<std::pair<int, std::string>> jpegSegments;
    double pfmScale = 1;
    /// Gamma, chromaticities, text and time.
    std::vector<PngChunk> pngChunks;
    std::optional<PixelDensity> density;
    std::optional<TiffLayout> tiff;
    /// The open FITS file whose cards and other units a save copies, and the page of it that this is.
    std::shared_ptr<FitsSource> fits;
    int fitsPage = 0;
    std::shared_ptr<const RawSource> raw; ///< If the samples are a camera's, undeveloped.
    bool developed = false;               ///< From such samples, here. Nobody asked for its sixteen bits.
    /// Sentences on what reading changed. Every save repeats them.
    std::vector<std::string> lostOnReading;
};

/// Empty for an image that came from no file.
inline const FileMetadata& metadataOf(const Image& image) {
    static const FileMetadata none;
    return image.info().metadata ? *image.info().metadata : none;
}

} // namespace patchlab
