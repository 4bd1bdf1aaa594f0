#include "core/io/formats/tiff_decoder.h"

#include "core/io/deflate.h"
#include "core/io/formats/formats.h"
#include "core/io/sample_types.h"

#include <tiffio.h>

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace patchlab {
namespace {

int noteTiffError(TIFF* /*file*/, void* complaint, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    *static_cast<std::string*>(complaint) = text.data();
    return 1;
}

/// libjpeg only warns where it paints over missing pixels.
int noteTiffWarning(TIFF* file, void* complaint, const char* module, const char* format, va_list arguments) {
    const bool fromJpeg = module != nullptr && module == std::string_view("JPEGLib");
    return fromJpeg ? noteTiffError(file, complaint, module, format, arguments) : 1;
}

template <typename T = std::uint16_t>
T tiffField(TIFF* file, int id) {
    T value = 0;
    TIFFGetFieldDefaulted(file, id, &value);
    return value;
}

/// Copies `count` samples of `bits` each, to every `step`th sample of `size` bytes.
void widenSamples(const std::uint8_t* source, std::size_t count, int bits, std::uint8_t* target, std::size_t size,
                  std::size_t step) {
    if (bits % 8 == 0 && step == 1) {
        std::memcpy(target, source, count * size);
        return;
    }
    std::uint32_t pending = 0;
    int held = 0;
    for (std::size_t i = 0; i < count; ++i) {
        for (; bits % 8 != 0 && held < bits; held += 8) {
            pending = pending << 8 | *source++;
        }
        const std::uint32_t value = bits % 8 == 0 ? 0 : pending >> (held -= bits) & ((1U << bits) - 1);
        std::memcpy(target + i * step * size, bits % 8 == 0 ? source + i * size : static_cast<const void*>(&value),
                    size);
    }
}

} // namespace

TiffDecoder::TiffDecoder(const std::filesystem::path& path, TiffParser& parser)
    : parser_(parser), file_(nullptr, TIFFClose) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteTiffError, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteTiffWarning, &complaint_);
    file_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
    require(file_ != nullptr);
}

void TiffDecoder::require(bool succeeded) const {
    if (!succeeded) {
        throwDamaged(complaint_.empty() ? "its pixels do not fit its tags" : complaint_);
    }
}

void TiffDecoder::decodeBlock(std::uint32_t index, std::uint64_t shift, std::span<std::uint8_t> block,
                              const ImageInfo& info) {
    TIFF* file = file_.get();
    const std::uint64_t offset = std::min(TIFFGetStrileOffset(file, index) + shift, parser_.size());
    const std::uint64_t size = TIFFGetStrileByteCount(file, index);
    if (size == 0 && offset == 0) { // GDAL leaves out the blocks that have no data.
        withSampleType(info.sampleType, [&]<typename T>(T) {
            const double value = info.noData.value_or(0);
            const double held = std::clamp(value, lowestOf(info.sampleType), highestOf(info.sampleType));
            std::ranges::fill(std::span(reinterpret_cast<T*>(block.data()), block.size() / sizeof(T)),
                              static_cast<T>(std::is_integral_v<T> && std::isnan(value) ? 0 : held));
        });
        return;
    }
    std::string stored = parser_.bytesAt(offset, std::min(size, parser_.size() - offset));
    complaint_.clear();
    require(!stored.empty()); // libtiff would take a size of zero for that in the tags.
    require(TIFFReadFromUserBuffer(file, index, stored.data(), std::ssize(stored), block.data(), std::ssize(block)) ==
                1 &&
            (complaint_.empty() || complaint_.find("extraneous bytes") != std::string::npos));
    // libtiff stops once the block is full, and so may never reach Deflate's checksum.
    const int compression = tiffField(file, TIFFTAG_COMPRESSION);
    if ((compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) &&
        tiffField(file, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
        !inflated(stored, 2 * (TIFFIsTiled(file) != 0 ? TIFFTileSize(file) : TIFFStripSize(file)))) {
        throwDamaged("a wrong checksum");
    }
}

void TiffDecoder::render(Raster& raster) {
    const std::size_t count = std::size_t{1} * raster.width * raster.height;
    const auto pixels = std::make_unique_for_overwrite<std::uint32_t[]>(count);
    // Asked for the file's own orientation, it leaves the pixels as stored.
    require(raster.channels == 3 && raster.sampleBytes == 1 &&
            TIFFReadRGBAImageOriented(file_.get(), raster.width, raster.height, pixels.get(),
                                      tiffField(file_.get(), TIFFTAG_ORIENTATION), 1) == 1);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(raster.row(0) + 3 * i, &pixels[i], 3);
    }
}

void TiffDecoder::decode(int page, int plane, Raster& raster, const Progress& progress) {
    TIFF* file = file_.get();
    require(TIFFSetSubDirectory(file, parser_.offsetOf(page)) == 1);
    const int bits = tiffField(file, TIFFTAG_BITSPERSAMPLE);
    require(std::cmp_equal(tiffField<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH), raster.width) &&
            std::cmp_equal(tiffField<std::uint32_t>(file, TIFFTAG_IMAGELENGTH), raster.height) &&
            tiffField(file, TIFFTAG_SAMPLESPERPIXEL) == raster.channels &&
            std::cmp_equal((bits + 7) / 8, raster.sampleBytes));
    const bool planar = tiffField(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int compression = tiffField(file, TIFFTAG_COMPRESSION);
    const bool chroma = tiffField(file, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR && raster.channels >= 3;
    if (chroma && compression == COMPRESSION_JPEG && !planar) {
        TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    } else if (chroma || compression == COMPRESSION_OJPEG) {
        render(raster);
        return;
    }

    const bool tiled = TIFFIsTiled(file) != 0;
    const int channels = planar ? 1 : raster.channels;
    const std::int64_t width = tiled ? tiffField<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : raster.width;
    const std::int64_t height =
        tiled ? tiffField<std::uint32_t>(file, TIFFTAG_TILELENGTH)
              : std::min<std::int64_t>(tiffField<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP), raster.height);
    requireWithinLimits(width, height, channels);
    const std::size_t stride = (width * channels * bits + 7) / 8;
    const auto block = std::make_unique_for_overwrite<std::uint8_t[]>(stride * height);
    const std::uint64_t shift = plane * stride * raster.height * (raster.channels / channels);
    std::uint32_t index = 0;
    for (int first = 0; first < raster.channels; first += channels) {
        for (std::int64_t top = 0; top < raster.height; top += height) {
            const std::int64_t rows = std::min(height, raster.height - top);
            for (std::int64_t left = 0; left < raster.width; left += width) {
                progress.throwIfStopped();
                decodeBlock(index++, shift, {block.get(), stride * (tiled ? height : rows)}, raster.info);
                for (int y = 0; y < rows; ++y) {
                    widenSamples(&block[stride * y], std::min(width, raster.width - left) * channels, bits,
                                 raster.row(static_cast<int>(top + y)) +
                                     (left * raster.channels + first) * raster.sampleBytes,
                                 raster.sampleBytes, raster.channels / channels);
                }
            }
            progress.report((first + channels * static_cast<double>(top) / raster.height) / raster.channels);
        }
    }
}

} // namespace patchlab
