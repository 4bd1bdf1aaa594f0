#pragma once

#include "core/image/importing.h"
#include "core/image/stack_axes.h"
#include "core/io/atomic_file.h"
#include "core/io/image_file.h"

#include <memory>

namespace patchlab {

inline constexpr int maxImagePages = 65'535;

inline constexpr const char* cameraRawCause = "it is a camera RAW file; give it its camera's extension, or .dng";
/// How the line begins in which a result records the version and settings that made it.
inline constexpr std::string_view recordStart = "Made by PatchLab ";

/// A format's errors state the cause, and leave naming the file to ImageReader and ImageWriter.
class PageReader {
public:
    virtual ~PageReader() = default;
    [[nodiscard]] virtual int pageCount() const { return 1; }
    /// Nothing if the file claims axes that do not fit its pages.
    [[nodiscard]] virtual std::optional<StackAxes> axes() { return StackAxes(); }
    [[nodiscard]] virtual Image read(int page, const Progress& progress) = 0;
    /// Whether the latest record that was saved with the file has this part. Decodes no pixels.
    [[nodiscard]] virtual bool hasRecord(std::string_view record) = 0;
};

class PageWriter {
public:
    virtual ~PageWriter() = default;
    virtual void write(const Image& page, const Progress& progress) = 0;
    virtual void finish() {}
};

struct ImageFormat;

/// A file that is being written.
struct Destination {
    const ImageFormat& format;
    AtomicFile file;
    int pageCount = 1;
    int quality = 0;
    std::string record; ///< One line of ASCII, or empty.
    Warnings warnings;
    SampleType storedType = SampleType::Float;
};

/// What a written file has a place for.
struct Holds {
    enum : unsigned {
        Grey = 1U << 0U,
        Colour = 1U << 1U,
        Alpha = 1U << 2U,
        GreyWithAlpha = 1U << 3U,
        Pages = 1U << 4U,
        Tags = 1U << 5U, ///< ICC, XMP, and EXIF with its orientation.
        Density = 1U << 6U,
        Photoshop = 1U << 7U,
        Comments = 1U << 8U,
        PngChunks = 1U << 9U,
        Cards = 1U << 10U,
        Record = 1U << 11U,
        JpegSegments = 1U << 12U,
        PfmScale = 1U << 13U,
        SensorData = 1U << 14U, ///< A camera's undeveloped samples, and no other picture.
    };
};

struct ImageFormat {
    std::string_view name;
    std::vector<std::string_view> signatures; ///< Of the first bytes, in which ? stands for any.
    std::vector<std::string_view> extensions;
    std::string_view mimeType; ///< The build copies these to the desktop entry.
    std::unique_ptr<PageReader> (*open)(const std::filesystem::path&) = nullptr;
    std::unique_ptr<PageWriter> (*create)(Destination&) = nullptr;
    int bits = 8; ///< Of the widest sample that is written.
    unsigned places = 0;
    int maxSide = maxImagePixels;
    bool keptInFolders = true;     ///< Otherwise a result is a PNG unless the format is asked for.
    std::string_view refusal;      ///< For a format without a reader: what it is, and what to do instead.
    std::string_view pythonReader; ///< Or else the package that reads it.

    [[nodiscard]] bool holds(unsigned place) const { return (places & place) != 0; }
};

[[nodiscard]] std::span<const ImageFormat> imageFormats();

/// Also one that cannot be read. Null for a file that is no known picture.
[[nodiscard]] const ImageFormat* recogniseFormat(const std::filesystem::path& path);
[[nodiscard]] std::string refusalOf(const ImageFormat& format);

/// The format that the first bytes announce.
/// @throws Error naming the cause if it is none that can be read.
[[nodiscard]] const ImageFormat& detectImageFormat(const std::filesystem::path& path);

/// Whether the extension is that of a format which can be read.
[[nodiscard]] bool hasImageExtension(const std::filesystem::path& path);
/// Null unless the extension is that of a format which can be written.
[[nodiscard]] const ImageFormat* writableFormat(const std::filesystem::path& path);
/// The file name of an input's result, in its own format unless an `extension` is given.
[[nodiscard]] std::filesystem::path resultName(const std::filesystem::path& input, std::string_view suffix,
                                               std::string_view extension = {});
/// That of a result, with its dot, if no format is asked for.
[[nodiscard]] std::string resultExtension(const std::filesystem::path& input);

/// Lists for help and messages, such as "PNG, JPEG or TIFF" and "png, jpg or tif".
[[nodiscard]] std::string readableFormatNames();
[[nodiscard]] std::string writableExtensions(unsigned places = 0);

/// By its extension.
[[nodiscard]] bool isRawFile(const std::filesystem::path& path);

} // namespace patchlab
