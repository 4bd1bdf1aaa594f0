#include "core/io/image_format.h"

#include "core/io/atomic_file.h"

#include <algorithm>
#include <array>
#include <map>

namespace patchlab {

using namespace std::string_view_literals;

namespace {

bool hasAt(std::string_view start, std::size_t offset, std::string_view signature) {
    return start.size() >= offset && start.substr(offset).starts_with(signature);
}

bool isCameraRaw(const std::filesystem::path& path, std::string_view start) {
    constexpr std::array extensions{".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".iiq",
                                    ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf",
                                    ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"};
    constexpr std::array signatures{"IIRO"sv, "IIRS"sv, "MMOR"sv, "IIU\0"sv, "FUJIFILM"sv, "FOVb"sv, "\0MRM"sv};
    return std::ranges::count(extensions, lowerCaseExtension(path)) > 0 ||
           std::ranges::any_of(signatures, [&](auto signature) { return start.starts_with(signature); }) ||
           hasAt(start, 4, "ftypcrx ") || hasAt(start, 6, "HEAPCCDR") || hasAt(start, 4, "\x10\0\0\0CR\x02"sv);
}

bool isPnm(std::string_view start) {
    return start.size() > 2 && start[0] == 'P' && "123456fF"sv.find(start[1]) != std::string_view::npos &&
           " \t\r\n#"sv.find(start[2]) != std::string_view::npos;
}

} // namespace

ImageFormat detectImageFormat(const std::filesystem::path& path) {
    const std::string start = readFileStart(path, 32);
    if (start.empty()) {
        throw Error("the file is empty");
    }
    if (start.starts_with("\x89PNG\r\n\x1a\n")) {
        return ImageFormat::Png;
    }
    if (start.starts_with("\xff\xd8\xff")) {
        return ImageFormat::Jpeg;
    }
    if (start.starts_with("RIFF") && hasAt(start, 8, "WEBP")) {
        return ImageFormat::WebP;
    }
    if (start.starts_with("BM") && hasAt(start, 15, "\0\0\0"sv)) {
        return ImageFormat::Bmp;
    }
    if (isPnm(start)) {
        return ImageFormat::Pnm;
    }
    // Before TIFF, since most RAW files are TIFF containers whose first page is a small preview.
    if (isCameraRaw(path, start)) {
        throw Error(cameraRawCause);
    }
    for (const auto signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (start.starts_with(signature)) {
            return ImageFormat::Tiff;
        }
    }
    throw Error("it is not a PNG, JPEG, TIFF, BMP, PNM or WebP image");
}

std::optional<ImageFormat> formatOfExtension(const std::filesystem::path& path) {
    using enum ImageFormat;
    static const std::map<std::string, ImageFormat> formats{
        {".png", Png},  {".jpg", Jpeg},  {".jpeg", Jpeg}, {".jpe", Jpeg}, {".jfif", Jpeg},
        {".tif", Tiff}, {".tiff", Tiff}, {".bmp", Bmp},   {".pnm", Pnm},  {".pbm", Pnm},
        {".pgm", Pnm},  {".ppm", Pnm},   {".pfm", Pnm},   {".webp", WebP}};
    const auto found = formats.find(lowerCaseExtension(path));
    return found == formats.end() ? std::nullopt : std::optional(found->second);
}

void requireWithinLimits(std::uint64_t width, std::uint64_t height, std::uint64_t channels) {
    if (width == 0 || height == 0 || channels == 0) {
        throw Error("the image has no pixels");
    }
    if (width > maxImagePixels / height) {
        throw Error(fmt::format("it has {}×{} pixels, and the limit is {} megapixels", width, height,
                                maxImagePixels / 1'000'000));
    }
    if (channels > maxImageChannels) {
        throw Error(fmt::format("it has {} channels, and the limit is {}", channels, maxImageChannels));
    }
    if (width * height * channels > maxImageSamples) {
        throw Error(fmt::format("it has {}×{}×{} samples, and the limit is {} million", width, height, channels,
                                maxImageSamples / 1'000'000));
    }
}

} // namespace patchlab
