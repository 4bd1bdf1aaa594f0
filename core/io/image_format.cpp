#include "core/io/image_format.h"

#include "core/io/formats/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace patchlab {

using namespace std::string_view_literals;

std::span<const ImageFormat> imageFormats() {
    constexpr unsigned picture = Holds::Grey | Holds::Colour;
    constexpr unsigned described = Holds::Tags | Holds::Density | Holds::Comments | Holds::Record;
    constexpr unsigned transparent = picture | Holds::Alpha | Holds::GreyWithAlpha;
    static const std::string dicom = std::string(128, '?') + "DICM";
    static const std::string mrc = std::string(208, '?') + "MAP ";
    // The first row that matches counts. RAW comes before TIFF, in which most RAW files are wrapped.
    // clang-format off
    static const std::vector<ImageFormat> formats{
        {"PNG", {"\x89PNG\r\n\x1a\n"}, {".png"}, "image/png",
         openWhole<readPng>, createFitted<writePng>, 16, transparent | described | Holds::PngChunks},
        {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg", ".jpe", ".jfif"}, "image/jpeg",
         openWhole<readJpeg>, createFitted<writeJpeg>, 8, picture | described | Holds::Photoshop | Holds::JpegSegments,
         65500},
        {"WebP", {"RIFF????WEBP"}, {".webp"}, "image/webp", openWhole<readWebP>, createFitted<writeWebP>, 8,
         Holds::Colour | Holds::Alpha | Holds::Tags | Holds::Record, 16383, false},
        {"HEIC", {"????ftyphei", "????ftypmif"}, {".heic", ".heif", ".hif"}, "image/heif", openWhole<readHeif>},
        {"AVIF", {"????ftypavif"}, {".avif"}, "image/avif", openWhole<readHeif>},
        {"FITS", {"SIMPLE  ="}, {".fits", ".fit", ".fts", ".fz"}, "image/fits",
         openFits, createFits, 64, picture | Holds::Pages | Holds::Cards | Holds::Record},
        {"BMP", {"BM?????????????\0\0\0"sv}, {".bmp"}, "image/bmp",
         openWhole<readBmp>, createFitted<writeBmp>, 8, picture | Holds::Alpha | Holds::Density},
        {"PBM", {"P1", "P4"}, {".pbm"}, "image/x-portable-bitmap",
         openWhole<readPnm>, createFitted<writePbm>, 8, Holds::Grey | Holds::Record},
        {"PGM", {"P2", "P5"}, {".pgm"}, "image/x-portable-graymap",
         openWhole<readPnm>, createFitted<writePnm>, 16, Holds::Grey | Holds::Record},
        {"PPM", {"P3", "P6"}, {".ppm"}, "image/x-portable-pixmap",
         openWhole<readPnm>, createFitted<writePnm>, 16, Holds::Colour | Holds::Record},
        {"PNM", {}, {".pnm"}, "image/x-portable-anymap",
         openWhole<readPnm>, createFitted<writePnm>, 16, picture | Holds::Record},
        {"PFM", {"Pf", "PF"}, {".pfm"}, "image/x-pfm",
         openWhole<readPnm>, createFitted<writePnm>, 32, picture | Holds::PfmScale},
        {.name = "RAW",
         .signatures = {"IIRO", "IIRS", "MMOR", "IIU\0"sv, "FUJIFILM", "FOVb", "\0MRM"sv, "????ftypcrx ",
                        "??????HEAPCCDR", "????\x10\0\0\0CR\x02"sv},
         .extensions = {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".erf", ".iiq", ".kdc", ".mef", ".mos",
                        ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw",
                        ".x3f"},
         .mimeType = "image/x-dcraw", .open = openRaw, .places = Holds::SensorData},
        {"DNG", {}, {".dng"}, "image/x-adobe-dng", openRaw, createFitted<writeDng>, 16,
         picture | Holds::SensorData | Holds::Tags | Holds::Record},
        {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, {".tif", ".tiff", ".btf", ".tf2", ".tf8"}, "image/tiff",
         openTiff, createTiff, 64, transparent | described | Holds::Pages | Holds::Photoshop},
        {.name = "CZI", .signatures = {"ZISRAWFILE"}, .extensions = {".czi"}, .pythonReader = "czifile"},
        {.name = "ND2", .signatures = {"\xda\xce\xbe\x0a"}, .extensions = {".nd2"}, .pythonReader = "nd2"},
        {.name = "LIF", .signatures = {"p\0\0\0????*"sv}, .extensions = {".lif"}, .pythonReader = "liffile"},
        {.name = "NIfTI", .signatures = {"\x5c\x01\0\0"sv, "\0\0\x01\x5c"sv, "????n+2\0"sv},
         .extensions = {".nii", ".nii.gz"}, .pythonReader = "nibabel"},
        {.name = "DICOM", .signatures = {dicom}, .extensions = {".dcm", ".dicom", ".ima"}, .pythonReader = "pydicom"},
        {.name = "MRC", .signatures = {mrc}, .extensions = {".mrc", ".mrcs", ".mrc.gz"}, .pythonReader = "mrcfile"},
        {"gzipped FITS", {"\x1f\x8b"}, {".fits.gz", ".fit.gz", ".fts.gz"}, {}, openFits},
        {.name = "GIF", .signatures = {"GIF8?a"}, .extensions = {".gif"},
         .refusal = "it is a GIF, which is not supported; save it as a PNG, or its frames as the pages of a TIFF"},
        {.name = "JPEG 2000", .signatures = {"????jP  \r\n", "\xff\x4f\xff\x51"},
         .refusal = "it is a JPEG 2000 file, which is not supported; save it as a TIFF"},
        {.name = "Photoshop", .signatures = {"8BPS"},
         .refusal = "it is a Photoshop file, which is not supported; save it as a TIFF"},
        {.name = "XISF", .signatures = {"XISF0"}, .refusal = "it is an XISF file, which is not supported; save it as FITS"},
        {.name = "EXR", .signatures = {"v/1\x01"},
         .refusal = "it is an OpenEXR file, which is not supported; save it as a TIFF of floats"},
        {.name = "JPEG XL", .signatures = {"\xff\x0a", "????JXL \r\n"},
         .refusal = "it is a JPEG XL file, which is not supported; convert it to PNG, for example with djxl"},
        {.name = "video", .signatures = {"????ftyp", "????moov", "RIFF????AVI ", "\x1a\x45\xdf\xa3", "LUCAM-RECORDER"},
         .extensions = {".mp4", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mts", ".wmv"},
         .refusal = "it is a video; save its frames as numbered pictures, or as the pages of a TIFF"},
    };
    // clang-format on
    return formats;
}

namespace {

bool hasExtensionOf(const std::filesystem::path& path, const ImageFormat& format) {
    return std::ranges::count(format.extensions, lowerCaseExtension(path)) > 0 ||
           std::ranges::count(format.extensions, lowerCaseExtension(path.stem()) + lowerCaseExtension(path)) > 0;
}

std::string alternatives(std::span<const std::string_view> words) {
    return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
}

} // namespace

const ImageFormat* recogniseFormat(const std::filesystem::path& path) {
    const std::string start = readFileStart(path, 256);
    const auto matches = [&](std::string_view signature) {
        return std::ranges::equal(signature, start.substr(0, signature.size()),
                                  [](char wanted, char found) { return wanted == '?' || wanted == found; });
    };
    const auto found = std::ranges::find_if(imageFormats(), [&](const ImageFormat& format) {
        return std::ranges::any_of(format.signatures, matches) ||
               ((format.open == nullptr || format.holds(Holds::SensorData)) && hasExtensionOf(path, format));
    });
    return found == imageFormats().end() ? nullptr : &*found;
}

std::string refusalOf(const ImageFormat& format) {
    return format.pythonReader.empty()
               ? std::string(format.refusal)
               : fmt::format(
                     "the {} format is not read; in Python, load it with {} and pass the array to patchlab.denoise",
                     format.name, format.pythonReader);
}

const ImageFormat& detectImageFormat(const std::filesystem::path& path) {
    if (readFileStart(path, 1).empty()) {
        throw Error("the file is empty");
    }
    const ImageFormat* format = recogniseFormat(path);
    if (format == nullptr || format->open == nullptr) {
        throw Error(format != nullptr ? refusalOf(*format)
                                      : fmt::format("it is not a {} image", readableFormatNames()));
    }
    return *format;
}

bool hasImageExtension(const std::filesystem::path& path) {
    return std::ranges::any_of(imageFormats(), [&](const ImageFormat& format) {
        return format.open != nullptr && hasExtensionOf(path, format);
    });
}

const ImageFormat* writableFormat(const std::filesystem::path& path) {
    const auto found = std::ranges::find_if(imageFormats(), [&](const ImageFormat& format) {
        return format.create != nullptr && hasExtensionOf(path, format);
    });
    return found == imageFormats().end() ? nullptr : &*found;
}

std::filesystem::path resultName(const std::filesystem::path& input, std::string_view suffix,
                                 std::string_view extension) {
    std::filesystem::path name = lowerCaseExtension(input) == ".gz" ? input.stem() : input.filename();
    const ImageFormat* own = writableFormat(name);
    std::filesystem::path ending = own != nullptr && own->keptInFolders ? name.extension()
                                   : isRawFile(name)                    ? ".dng"
                                                                        : ".png";
    ending = extension.empty() ? ending : std::filesystem::path("name").replace_extension(extension).extension();
    // Programs know an OME-TIFF by both its extensions.
    name = name.stem();
    const std::string ome = lowerCaseExtension(name) == ".ome" ? name.extension().string() : "";
    return fmt::format("{}{}{}{}", (ome.empty() ? name : name.stem()).string(), suffix, ome, ending.string());
}

bool isRawFile(const std::filesystem::path& path) {
    return std::ranges::any_of(imageFormats(), [&](const ImageFormat& format) {
        return format.holds(Holds::SensorData) && hasExtensionOf(path, format);
    });
}

std::string resultExtension(const std::filesystem::path& input) {
    return resultName(input, {}).extension();
}

std::string readableFormatNames() {
    std::vector<std::string_view> names;
    for (const ImageFormat& format : imageFormats()) {
        if (!format.mimeType.empty() && !format.signatures.empty()) {
            names.push_back(format.name);
        }
    }
    return alternatives(names);
}

std::string writableExtensions(unsigned places) {
    std::vector<std::string_view> extensions;
    for (const ImageFormat& format : imageFormats()) {
        if (format.create != nullptr && (format.places & places) == places) {
            extensions.push_back(format.extensions.front().substr(1));
        }
    }
    return alternatives(extensions);
}

} // namespace patchlab
