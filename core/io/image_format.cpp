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
    // The first row that matches counts. RAW comes before TIFF, in which most RAW files are wrapped.
    // clang-format off
    static const std::vector<ImageFormat> formats{
        {"PNG", {"\x89PNG\r\n\x1a\n"}, {".png"}, "image/png",
         openWhole<readPng>, createFitted<writePng>, 16, transparent | described | Holds::PngChunks},
        {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg", ".jpe", ".jfif"}, "image/jpeg",
         openWhole<readJpeg>, createFitted<writeJpeg>, 8, picture | described | Holds::Photoshop, 65500},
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
        {"PFM", {"Pf", "PF"}, {".pfm"}, "image/x-pfm", openWhole<readPnm>, createFitted<writePnm>, 32, picture},
        {.name = "RAW",
         .signatures = {"IIRO", "IIRS", "MMOR", "IIU\0"sv, "FUJIFILM", "FOVb", "\0MRM"sv, "????ftypcrx ",
                        "??????HEAPCCDR", "????\x10\0\0\0CR\x02"sv},
         .extensions = {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".iiq", ".kdc", ".mef", ".mos",
                        ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw",
                        ".x3f"},
         .refusal = cameraRawCause},
        {"TIFF", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, {".tif", ".tiff"}, "image/tiff",
         openTiff, createTiff, 64, transparent | described | Holds::Pages | Holds::Photoshop},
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
    return std::ranges::count(format.extensions, lowerCaseExtension(path)) > 0;
}

std::string alternatives(std::span<const std::string_view> words) {
    return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
}

} // namespace

const ImageFormat& detectImageFormat(const std::filesystem::path& path) {
    const std::string start = readFileStart(path, 32);
    if (start.empty()) {
        throw Error("the file is empty");
    }
    const auto matches = [&](std::string_view signature) {
        return std::ranges::equal(signature, start.substr(0, signature.size()),
                                  [](char wanted, char found) { return wanted == '?' || wanted == found; });
    };
    for (const ImageFormat& format : imageFormats()) {
        const bool announced = std::ranges::any_of(format.signatures, matches);
        if (format.open == nullptr && (announced || hasExtensionOf(path, format))) {
            throw Error(std::string(format.refusal));
        }
        if (announced) {
            return format;
        }
    }
    throw Error(fmt::format("it is not a {} image", readableFormatNames()));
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

std::string resultExtension(const std::filesystem::path& input) {
    const ImageFormat* format = writableFormat(input);
    return format != nullptr && format->keptInFolders ? input.extension().string() : ".png";
}

std::string readableFormatNames() {
    std::vector<std::string_view> names;
    for (const ImageFormat& format : imageFormats()) {
        if (format.open != nullptr && !format.signatures.empty()) {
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
