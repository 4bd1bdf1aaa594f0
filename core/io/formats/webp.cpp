#include "core/io/formats/formats.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace patchlab {
namespace {

using Mux = std::unique_ptr<WebPMux, void (*)(WebPMux*)>;

WebPData asWebPData(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string_view asBytes(const WebPData& data) {
    return {reinterpret_cast<const char*>(data.bytes), data.size};
}

/// With these arguments, libwebp's encoder can only run out of memory.
void requireMemory(bool succeeded) {
    if (!succeeded) {
        throw std::bad_alloc();
    }
}

} // namespace

Image readWebP(std::string_view bytes, const Progress& progress) {
    const WebPData file = asWebPData(bytes);
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(file.bytes, file.size, &features) != VP8_STATUS_OK) {
        throwDamaged("its header cannot be decoded");
    }
    if (features.has_animation != 0) {
        throw Error("animated WebP is not supported; save its frames as the pages of a TIFF");
    }
    Raster raster(features.width, features.height, features.has_alpha != 0 ? 4 : 3, SampleType::UInt8);
    const auto decode = raster.info.alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    if (decode(file.bytes, file.size, raster.row(0), raster.rowBytes() * raster.height,
               static_cast<int>(raster.rowBytes())) == nullptr) {
        throwDamaged("its pixels cannot be decoded");
    }
    const Mux mux(WebPMuxCreate(&file, 0), WebPMuxDelete);
    const auto chunk = [&](const char* name) {
        WebPData data{};
        return WebPMuxGetChunk(mux.get(), name, &data) == WEBP_MUX_OK ? asBytes(data) : std::string_view();
    };
    if (!mux) {
        raster.metadata.lostOnReading.emplace_back(
            "The WebP's list of chunks was damaged, so any metadata was dropped.");
    }
    std::ranges::copy(chunk("ICCP"), std::back_inserter(raster.info.iccProfile));
    raster.metadata.xmp = chunk("XMP ");
    if (!chunk("EXIF").empty()) {
        adoptExif(chunk("EXIF"), raster.metadata, raster.info);
    }
    return raster.toImage(progress);
}

void writeWebP(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    std::string pixels;
    encodeRows(image, encoding, false, progress.silent(), [&](std::string& row) { pixels += row; });
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter encoded;
    constexpr int effort = 3; // Of 9. More takes several times as long, for a few per cent.
    requireMemory(WebPConfigInit(&config) != 0 && WebPConfigLosslessPreset(&config, effort) != 0 &&
                  WebPPictureInit(&picture) != 0);
    WebPMemoryWriterInit(&encoded);
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> pictureOwner(&picture, WebPPictureFree);
    const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> bytesOwner(&encoded, WebPMemoryWriterClear);
    config.exact = 1; // Keeps the colours under full transparency.
    picture.use_argb = 1;
    picture.width = encoding.width;
    picture.height = encoding.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &encoded;
    picture.user_data = const_cast<Progress*>(&progress);
    picture.progress_hook = [](int /*percent*/, const WebPPicture* self) {
        return static_cast<const Progress*>(self->user_data)->stopRequested() ? 0 : 1;
    };
    const auto import = encoding.alpha ? WebPPictureImportRGBA : WebPPictureImportRGB;
    const bool succeeded = import(&picture, asWebPData(pixels).bytes, encoding.width * encoding.channels()) != 0 &&
                           WebPEncode(&config, &picture) != 0;
    progress.throwIfStopped();
    requireMemory(succeeded);

    const WebPData bare{encoded.mem, encoded.size};
    const Mux mux(WebPMuxCreate(&bare, 0), WebPMuxDelete);
    const auto add = [&](const char* name, std::string_view bytes) {
        const WebPData data = asWebPData(bytes);
        requireMemory(bytes.empty() || WebPMuxSetChunk(mux.get(), name, &data, 1) == WEBP_MUX_OK);
    };
    if (const auto& profile = image.info().iccProfile; profileSuits(image, encoding, destination.warnings)) {
        add("ICCP", asBytes({profile.data(), profile.size()}));
    }
    add("EXIF", exifBlock(image, destination.format, destination.warnings));
    add("XMP ", metadataOf(image).xmp);
    add("PLAB", destination.record);
    WebPData whole{};
    const std::unique_ptr<WebPData, void (*)(WebPData*)> wholeOwner(&whole, WebPDataClear);
    requireMemory(WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK);
    destination.file.append(asBytes(whole));
}

} // namespace patchlab
