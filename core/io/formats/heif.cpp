#include "core/image/planes.h"
#include "core/io/bytes.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/heif_properties.h"
#include "core/io/formats/isolation.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"

#include <libheif/heif.h>

#include <climits>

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
        constexpr std::array shownAsSrgb{1, 2, 6, 13}; // BT.709, unspecified, BT.601 and sRGB itself.
        if (codes->color_primaries > heif_color_primaries_unspecified || std::ranges::count(shownAsSrgb, curve) == 0) {
            raster.metadata.pngChunks.push_back(
                {"cICP", {static_cast<char>(codes->color_primaries), static_cast<char>(curve), 0, 1}});
        }
    }
}

using HeifImage = std::unique_ptr<heif_image, void (*)(const heif_image*)>;

/// What libheif 1.15 gets wrong or refuses, and is therefore done here.
struct OwnSteps {
    bool colours = false;       ///< Grey, whose limited range it does not expand, and YCgCo.
    std::vector<HeifBox> turns; ///< If a deep picture is mirrored.

    OwnSteps(std::span<const HeifBox> properties, bool deep) {
        constexpr int yCgCo = 8;
        for (const auto& [type, contents] : properties) {
            colours =
                colours || (type == "av1C" && (numberAt(contents, 2, 1) & 0x10U) != 0) ||
                (type == "hvcC" && numberAt(contents, 16, 1) % 4 == 0) ||
                (type == "colr" && contents.starts_with("nclx") && numberAt(contents, 8, 2, std::endian::big) == yCgCo);
        }
        const auto has = [&](std::string_view type) {
            return std::ranges::count(properties, type, &HeifBox::type) > 0;
        };
        if (deep && has("imir") && !has("clap")) {
            std::ranges::copy_if(properties, std::back_inserter(turns),
                                 [](const HeifBox& box) { return box.type == "irot" || box.type == "imir"; });
        }
    }
};

/// From 0 to 1, with chroma around zero and at the size of the picture (ITU-T H.273).
cv::Mat1f heifPlane(const heif_image* image, heif_channel channel, bool fullRange, cv::Size size) {
    int stride = 0;
    auto* samples = const_cast<std::uint8_t*>(heif_image_get_plane_readonly(image, channel, &stride));
    if (samples == nullptr) {
        return {size, channel == heif_channel_Alpha ? 1.0F : 0.0F};
    }
    const int bits = heif_image_get_bits_per_pixel_range(image, channel);
    const bool chroma = channel == heif_channel_Cb || channel == heif_channel_Cr;
    const double step = std::exp2(bits - 8);
    const double zero = chroma ? 128 * step : (fullRange ? 0 : 16 * step);
    const double span = fullRange ? std::exp2(bits) - 1 : 219 * step;
    cv::Mat1f plane;
    cv::Mat(heif_image_get_height(image, channel), heif_image_get_width(image, channel), bits > 8 ? CV_16U : CV_8U,
            samples, stride)
        .convertTo(plane, CV_32F, 1 / span, -zero / span);
    cv::Mat1f full(size); // OpenCV's resize would wait for threads that the copy of the process lacks.
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            full(y, x) = plane(std::min(plane.rows - 1, plane.rows < size.height ? y / 2 : y),
                               std::min(plane.cols - 1, plane.cols < size.width ? x / 2 : x));
        }
    }
    return full;
}

cv::Mat rgbOfPlanes(const heif_image* image, int channels) {
    const cv::Size size(heif_image_get_width(image, heif_channel_Y), heif_image_get_height(image, heif_channel_Y));
    heif_color_profile_nclx* codes = nullptr;
    const bool fullRange =
        heif_image_get_nclx_color_profile(image, &codes).code != heif_error_Ok || codes->full_range_flag != 0;
    heif_nclx_color_profile_free(codes);
    const cv::Mat1f luma = heifPlane(image, heif_channel_Y, fullRange, size);
    const cv::Mat1f green = heifPlane(image, heif_channel_Cb, fullRange, size);
    const cv::Mat1f orange = heifPlane(image, heif_channel_Cr, fullRange, size);
    std::vector<cv::Mat> planes{luma - green + orange, luma + green, luma - green - orange,
                                heifPlane(image, heif_channel_Alpha, true, size)};
    planes.resize(channels);
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
}

/// Ten or twelve bits fill the sixteen, so that other programs show the result as bright as the original.
void decodeHeif(const heif_image_handle* handle, const OwnSteps& own, Raster& raster) {
    const bool deep = raster.sampleBytes > 1;
    const std::unique_ptr<heif_decoding_options, void (*)(heif_decoding_options*)> options(
        heif_decoding_options_alloc(), heif_decoding_options_free);
    options->ignore_transformations = own.turns.empty() ? 0 : 1;
    const auto decode = [&](heif_colorspace space, heif_chroma layout) {
        return fetch<heif_image>(heif_image_release, [&](auto** made) {
            return heif_decode_image(handle, made, space, layout, options.get());
        });
    };
    const cv::Mat target(raster.height, raster.width, CV_MAKETYPE(deep ? CV_16U : CV_8U, raster.channels),
                         raster.row(0));
    const double white = deep ? 65535 : 255;
    cv::Mat pixels;
    // A grid of tiles comes as RGB in any case.
    if (const HeifImage planes = own.colours ? decode(heif_colorspace_undefined, heif_chroma_undefined)
                                             : HeifImage(nullptr, heif_image_release);
        planes && heif_image_has_channel(planes.get(), heif_channel_Y) != 0) {
        rgbOfPlanes(planes.get(), raster.channels).convertTo(pixels, target.type(), white);
    } else {
        constexpr std::array layouts{heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA,
                                     heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE};
        const HeifImage image = decode(heif_colorspace_RGB, layouts.at((deep ? 2 : 0) + raster.channels - 3));
        int stride = 0;
        auto* samples = heif_image_get_plane(image.get(), heif_channel_interleaved, &stride);
        cv::Mat(heif_image_get_height(image.get(), heif_channel_interleaved),
                heif_image_get_width(image.get(), heif_channel_interleaved), target.type(), samples, stride)
            .convertTo(pixels, target.type(),
                       white /
                           (std::exp2(heif_image_get_bits_per_pixel_range(image.get(), heif_channel_interleaved)) - 1));
    }
    for (const auto& [type, contents] : own.turns) {
        if (const std::uint64_t value = numberAt(contents, 0, 1); type == "imir") {
            cv::flip(pixels, pixels, static_cast<int>(value % 2)); // Zero exchanges top and bottom.
        } else if (value % 4 != 0) {
            cv::rotate(pixels.clone(), pixels, static_cast<int>(3 - value % 4)); // Quarter turns to the left.
        }
    }
    if (pixels.size() != target.size()) {
        throwDamaged("its pixels do not fit its header");
    }
    pixels.copyTo(target);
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
    heif_item_id item = 0;
    requireDecoded(heif_context_get_primary_image_ID(file.get(), &item));
    const OwnSteps own(heifProperties(bytes, item), deep);
    Raster raster(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle), channels,
                  deep ? SampleType::UInt16 : SampleType::UInt8);
    decodeApart({raster.row(0), raster.row(raster.height)}, progress, [&] { decodeHeif(handle, own, raster); });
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
