#include "core/io/bytes.h"
#include "core/io/formats/formats.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"

#include <libheif/heif.h>

#include <climits>
#include <cstring>

namespace patchlab {
namespace {

void requireDecoded(const heif_error& error) {
    if (error.subcode == heif_suberror_Security_limit_exceeded) {
        throw Error(fmt::format("it is past a limit of the installed libheif ({})", error.message));
    }
    if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype ||
        error.code == heif_error_Plugin_loading_error) {
        throw Error(fmt::format("the installed libheif cannot decode it ({})", error.message));
    }
    if (error.code != heif_error_Ok) {
        throwDamaged(error.message);
    }
}

/// Distributions ship the codecs apart from the library, as plugins.
void requireDecoderFor(std::string_view bytes) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
    const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    const auto hasBrand = [&](const char* brand) { return heif_has_compatible_brand(start, size, brand) == 1; };
    const auto require = [](heif_compression_format codec, std::string_view name, std::string_view plugin) {
        if (heif_have_decoder_for_format(codec) == 0) {
            throw Error(fmt::format("the installed libheif has no {} codec; install its {} plugin", name, plugin));
        }
    };
    if (hasBrand("avif")) {
        require(heif_compression_AV1, "AV1", "dav1d");
    } else if (hasBrand("heic") || hasBrand("heix")) {
        require(heif_compression_HEVC, "HEVC", "libde265");
    }
}

/// Takes over what a function of libheif returns in the pointer that `get` is given.
template <typename T, typename Release, typename Get>
std::unique_ptr<T, Release> fetch(Release release, const Get& get) {
    T* made = nullptr;
    const heif_error error = get(&made);
    std::unique_ptr<T, Release> owner(made, release);
    requireDecoded(error);
    return owner;
}

void adoptBlocks(const heif_image_handle* handle, Raster& raster) {
    std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(), static_cast<int>(blocks.size()));
    for (const heif_item_id block : blocks) {
        std::string data(heif_image_handle_get_metadata_size(handle, block), '\0');
        requireDecoded(heif_image_handle_get_metadata(handle, block, data.data()));
        if (heif_image_handle_get_metadata_type(handle, block) == std::string_view("Exif") && data.size() > 4) {
            const std::size_t start = 4 + numberAt(data, 0, 4, std::endian::big);
            adoptExif(data.substr(std::min(start, data.size())), raster.metadata, raster.info);
        } else if (heif_image_handle_get_metadata_content_type(handle, block) ==
                   std::string_view("application/rdf+xml")) {
            raster.metadata.xmp = data;
        }
    }
    raster.info.orientation = 1; // The container's own turns count, and libheif has applied them.
}

/// A file without a profile may name its primaries and its transfer curve, by the same codes as PNG's cICP.
void adoptColours(const heif_image_handle* handle, Raster& raster) {
    raster.info.iccProfile.resize(heif_image_handle_get_raw_color_profile_size(handle));
    if (!raster.info.iccProfile.empty()) {
        requireDecoded(heif_image_handle_get_raw_color_profile(handle, raster.info.iccProfile.data()));
    } else if (heif_image_handle_get_color_profile_type(handle) == heif_color_profile_type_nclx) {
        const auto codes = fetch<heif_color_profile_nclx>(heif_nclx_color_profile_free, [&](auto** made) {
            return heif_image_handle_get_nclx_color_profile(handle, made);
        });
        const int curve = codes->transfer_characteristics;
        if (codes->color_primaries > heif_color_primaries_unspecified ||
            curve > heif_transfer_characteristic_IEC_61966_2_1) {
            raster.metadata.pngChunks.push_back(
                {"cICP", {static_cast<char>(codes->color_primaries), static_cast<char>(curve), 0, 1}});
        }
    }
}

} // namespace

Image readHeif(std::string_view bytes, const Progress& progress) {
    [[maybe_unused]] static const heif_error pluginsLoaded = heif_init(nullptr);
    requireDecoderFor(bytes);
    const std::unique_ptr<heif_context, void (*)(heif_context*)> file(heif_context_alloc(), heif_context_free);
    heif_context_set_max_decoding_threads(file.get(), 0);
    requireDecoded(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));
    const auto owner = fetch<heif_image_handle>(heif_image_handle_release, [&](auto** made) {
        return heif_context_get_primary_image_handle(file.get(), made);
    });
    const heif_image_handle* handle = owner.get();
    const int channels = heif_image_handle_has_alpha_channel(handle) != 0 ? 4 : 3;
    const bool deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    requireWithinLimits(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle), channels);
    constexpr std::array layouts{heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA,
                                 heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE};
    const auto decoded = fetch<heif_image>(heif_image_release, [&](auto** made) {
        return heif_decode_image(handle, made, heif_colorspace_RGB, layouts.at((deep ? 2 : 0) + channels - 3), nullptr);
    });
    int stride = 0;
    const std::uint8_t* pixels = heif_image_get_plane_readonly(decoded.get(), heif_channel_interleaved, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(decoded.get(), heif_channel_interleaved);
    Raster raster(heif_image_get_width(decoded.get(), heif_channel_interleaved),
                  heif_image_get_height(decoded.get(), heif_channel_interleaved), channels,
                  deep ? SampleType::UInt16 : SampleType::UInt8);
    if (pixels == nullptr || static_cast<std::size_t>(stride) < raster.rowBytes() ||
        (deep && (bits < 8 || bits > 16))) {
        throwDamaged("its pixels do not fit its header");
    }
    for (int y = 0; y < raster.height; ++y) {
        std::memcpy(raster.row(y), pixels + std::ptrdiff_t{stride} * y, raster.rowBytes());
        // Ten or twelve bits fill the sixteen, so that other programs show the result as bright as the original.
        for (auto& value :
             std::span(reinterpret_cast<std::uint16_t*>(raster.row(y)), deep ? raster.rowBytes() / 2 : 0)) {
            value = value << (16 - bits) | value >> (2 * bits - 16);
        }
    }
    raster.premultiplied = heif_image_handle_is_premultiplied_alpha(handle) != 0;
    adoptBlocks(handle, raster);
    adoptColours(handle, raster);
    if (heif_context_get_number_of_top_level_images(file.get()) > 1 ||
        heif_image_handle_get_number_of_auxiliary_images(handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0) {
        raster.metadata.lostOnReading.emplace_back(extrasDropped);
    }
    return raster.toImage(progress);
}

} // namespace patchlab
