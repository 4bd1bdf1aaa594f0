#include "core/io/bytes.h"
#include "core/io/deflate.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"
#include "core/io/sample_types.h"

#include <png.h>

#include <charconv>
#include <sstream>

namespace patchlab {

using namespace std::string_view_literals;

namespace {

constexpr auto xmpKeyword = "XML:com.adobe.xmp\0"sv;
constexpr auto peakKeyword = "PatchLab peak\0"sv;
constexpr auto recordKeyword = "PatchLab settings\0"sv;
constexpr double inchesPerMetre = 1 / metresPerInch;
constexpr std::size_t maxChunkBytes = 256 << 20;

class Libpng {
public:
    explicit Libpng(bool reading) : reading_(reading) {
        const auto fail = [](png_structp self, const char* text) {
            *static_cast<std::string*>(png_get_error_ptr(self)) = text;
            png_longjmp(self, 1);
        };
        png = (reading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &complaint_, fail,
                                                                           [](png_structp, const char*) {});
        if (info = png_create_info_struct(png); info == nullptr) {
            throw std::bad_alloc();
        }
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    Libpng(const Libpng&) = delete;
    ~Libpng() { reading_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }

    /// Errors jump back to here, past nothing that has a destructor.
    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) {
        if (setjmp(png_jmpbuf(png)) != 0) {
            reading_ ? throwDamaged(complaint_) : throw Error(complaint_);
        }
        function(png, arguments...);
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    bool reading_;
    std::string complaint_;
};

/// What follows the keyword of a tEXt, zTXt, iTXt or iCCP chunk, inflated. Empty if that is damaged.
std::string contentOf(std::string_view type, std::string_view data) {
    const auto skipField = [&] { data.remove_prefix(std::min(data.find('\0'), data.size() - 1) + 1); };
    skipField();
    const bool compressed = type == "iTXt" ? data.starts_with('\1') : type != "tEXt";
    // The flag and the method of compression, a language, and the keyword in it.
    for (int fields = type == "iTXt" ? (compressed ? 3 : 4) : (compressed ? 1 : 0); fields > 0 && !data.empty();
         --fields) {
        skipField();
    }
    return compressed ? inflated(data, maxChunkBytes).value_or("") : std::string(data);
}

/// ImageMagick's way to keep bytes as text: a name, a size, and lines of hexadecimal digits.
std::string rawProfile(const std::string& text) {
    std::istringstream stream(text);
    std::string bytes;
    std::size_t size = 0;
    stream >> bytes >> size;
    bytes.clear();
    for (std::array<char, 2> digits{}; bytes.size() < size && stream >> digits[0] >> digits[1];) {
        std::uint8_t byte = 0;
        std::from_chars(digits.begin(), digits.end(), byte, 16);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

void adoptChunk(std::string_view type, std::string_view data, FileMetadata& metadata, ImageInfo& info) {
    constexpr std::array carried{"gAMA"sv, "cHRM"sv, "sRGB"sv, "cICP"sv, "tIME"sv, "sCAL"sv, "oFFs"sv};
    const bool text = type == "tEXt" || type == "zTXt" || type == "iTXt";
    const auto isText = [&](std::string_view keyword) { return text && data.starts_with(keyword); };
    if (type == "acTL" && numberAt(data, 0, 4, std::endian::big) > 1) {
        throw Error("animated PNG is not supported; save its frames as the pages of a TIFF");
    }
    if (type == "eXIf" || isText("Raw profile type exif") || isText("Raw profile type APP1")) {
        adoptExif(text ? rawProfile(contentOf(type, data)) : std::string(data), metadata, info);
    } else if (isText(xmpKeyword) || isText("Raw profile type xmp")) {
        metadata.xmp = isText(xmpKeyword) ? contentOf(type, data) : rawProfile(contentOf(type, data));
    } else if (type == "iCCP" && !data.empty()) {
        std::ranges::copy(contentOf(type, data), std::back_inserter(info.iccProfile));
        if (info.iccProfile.empty()) {
            metadata.lostOnReading.emplace_back("The colour profile was damaged, so it was dropped.");
        }
    } else if (type == "pHYs" && data.size() == 9) {
        const double unit = data[8] == 1 ? inchesPerMetre : 1;
        metadata.density = {static_cast<double>(numberAt(data, 0, 4, std::endian::big)) / unit,
                            static_cast<double>(numberAt(data, 4, 4, std::endian::big)) / unit, data[8] == 1};
    } else if (int peak = 0; isText(peakKeyword)) {
        std::from_chars(data.data() + peakKeyword.size(), data.data() + data.size(), peak);
        info.peak = peak > 0 ? std::min(static_cast<float>(peak), *info.peak) : info.peak;
    } else if (text ? !isText(recordKeyword) : std::ranges::count(carried, type) > 0) {
        metadata.pngChunks.push_back({std::string(type), std::string(data)});
    }
}

std::vector<PngChunk> chunksFor(const Image& image, const Encoding& encoding, Destination& to) {
    const FileMetadata& metadata = metadataOf(image);
    std::vector<PngChunk> chunks = metadata.pngChunks;
    const auto add = [&](const char* type, std::string_view start, std::string_view data) {
        if (!data.empty()) {
            chunks.push_back({type, std::string(start).append(data)});
        }
    };
    if (const auto& profile = image.info().iccProfile; profileSuits(image, encoding, to.warnings)) {
        std::erase_if(chunks, [](const PngChunk& chunk) { return chunk.type == "sRGB"; });
        add("iCCP", "ICC profile\0\0"sv, deflated(std::string(profile.begin(), profile.end())));
    }
    for (const std::string& comment : metadata.jpegComments) {
        add("tEXt", "Comment\0"sv, comment.substr(0, comment.find('\0')));
    }
    if (const auto density = densityOf(metadata)) {
        const double factor = density->perInch ? inchesPerMetre : 1;
        add("pHYs", {},
            numberBytes(std::llround(density->x * factor), 4, std::endian::big) +
                numberBytes(std::llround(density->y * factor), 4, std::endian::big) +
                numberBytes(density->perInch ? 1 : 0, 1));
    }
    add("eXIf", {}, exifBlock(image, to.format, to.warnings));
    add("iTXt", std::string(xmpKeyword) + numberBytes(0, 4), metadata.xmp);
    add("tEXt", recordKeyword, to.record);
    if (encoding.highest < highestOf(encoding.type)) {
        add("tEXt", peakKeyword, std::to_string(std::lround(encoding.highest)));
        to.warnings.push_back(fmt::format("The values still run from 0 to {:g}, so other programs will show this "
                                          "{}-bit PNG too dark.",
                                          encoding.highest, bitsOf(encoding.type)));
    }
    return chunks;
}

} // namespace

Image readPng(std::string_view bytes, const Progress& progress) {
    requireWithinLimits(numberAt(bytes, 16, 4, std::endian::big), numberAt(bytes, 20, 4, std::endian::big), 1);
    Libpng lib(true);
    png_set_read_fn(lib.png, &bytes, [](png_structp png, png_bytep target, std::size_t size) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (rest.size() < size) {
            png_error(png, "it ends too soon");
        }
        rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), size));
    });
    // Every chunk that does not make the pixels comes as its bytes.
    lib.call(png_set_keep_unknown_chunks, PNG_HANDLE_CHUNK_ALWAYS, nullptr, -1);
    png_set_chunk_malloc_max(lib.png, maxChunkBytes);
    lib.call(png_read_info, lib.info);
    png_set_expand(lib.png);
    png_set_swap(lib.png);
    const int passes = png_set_interlace_handling(lib.png);
    lib.call(png_read_update_info, lib.info);
    Raster raster(png_get_image_width(lib.png, lib.info), png_get_image_height(lib.png, lib.info),
                  png_get_channels(lib.png, lib.info),
                  png_get_bit_depth(lib.png, lib.info) == 16 ? SampleType::UInt16 : SampleType::UInt8);
    for (int pass = 0; pass < passes; ++pass) {
        for (int y = 0; y < raster.height; ++y) {
            progress.throwIfStopped();
            lib.call(png_read_row, raster.row(y), nullptr);
            progress.report((pass + (y + 1.0) / raster.height) / passes);
        }
    }
    lib.call(png_read_end, lib.info);

    const std::optional<float> fullRange = raster.info.peak;
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(lib.png, lib.info, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
        adoptChunk(reinterpret_cast<const char*>(chunk.name), {reinterpret_cast<const char*>(chunk.data), chunk.size},
                   raster.metadata, raster.info);
    }
    Image image = raster.toImage(progress);
    // Another program may have brightened the picture and copied the text along.
    if (image.info().peak != fullRange && std::ranges::max(image.samples()) > image.info().peak) {
        image.info().peak = fullRange;
    }
    return image;
}

void writePng(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    Libpng lib(false);
    std::ostringstream bytes; // A stream keeps its failures, and throws none through the library.
    const auto put = [](png_structp png, png_bytep data, std::size_t size) {
        static_cast<std::ostream*>(png_get_io_ptr(png))
            ->write(reinterpret_cast<char*>(data), static_cast<std::streamsize>(size));
    };
    png_set_write_fn(lib.png, static_cast<std::ostream*>(&bytes), put, [](png_structp) {});
    png_set_compression_level(lib.png, deflateLevel);
    lib.call(png_set_IHDR, lib.info, encoding.width, encoding.height, bitsOf(encoding.type),
             types.at(encoding.channels() - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    lib.call(png_write_info, lib.info);
    for (const PngChunk& chunk : chunksFor(image, encoding, destination)) {
        lib.call(png_write_chunk, reinterpret_cast<png_const_bytep>(chunk.type.data()),
                 reinterpret_cast<png_const_bytep>(chunk.data.data()), chunk.data.size());
    }
    png_set_swap(lib.png);
    encodeRows(image, encoding, false, progress,
               [&](std::string& row) { lib.call(png_write_row, reinterpret_cast<png_const_bytep>(row.data())); });
    lib.call(png_write_end, nullptr);
    destination.file.append(bytes ? bytes.view() : throw std::bad_alloc());
}

} // namespace patchlab
