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
#include <utility>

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

/// What libheif 1.15 gets wrong or refuses, and is therefore done here.
struct OwnSteps {
    bool grey = false; ///< It does not expand the limited range.
    bool fullRange = true;
    std::string_view yCgCo;     ///< The code points that name it. It clips that to eight bits.
    std::vector<HeifBox> turns; ///< If the picture is mirrored, which it does only with eight bits.

    explicit OwnSteps(std::span<const HeifBox> properties) {
        for (const auto& [type, contents] : properties) {
            grey = grey || (type == "av1C" && (numberAt(contents, 2, 1) & 0x10U) != 0) ||
                   (type == "hvcC" && numberAt(contents, 16, 1) % 4 == 0);
            if (type == "colr" && contents.starts_with("nclx")) {
                yCgCo = numberAt(contents, 8, 2, std::endian::big) == heif_matrix_coefficients_YCgCo ? contents : "";
                fullRange = numberAt(contents, 10, 1) >= 0x80;
            }
        }
        const auto has = [&](std::string_view type) {
            return std::ranges::count(properties, type, &HeifBox::type) > 0;
        };
        if (const auto coding = std::ranges::find(properties, "any hvcC", &HeifBox::type); coding != properties.end()) {
            // The stream names its matrix again, where it cannot be changed.
            if (!std::exchange(yCgCo, {}).empty() && numberAt(coding->contents, 17, 1) % 8 > 0) {
                throw Error("libheif misreads YCgCo of more than eight bits in a HEIC file; convert it to a TIFF");
            }
        }
        if (has("imir") && !has("clap")) {
            std::ranges::copy_if(properties, std::back_inserter(turns),
                                 [](const HeifBox& box) { return box.type == "irot" || box.type == "imir"; });
        }
    }
};

/// A view of one of its planes, and the number of bits in it.
std::pair<cv::Mat, int> heifPlane(heif_image* image, heif_channel channel, int channels) {
    int stride = 0;
    std::uint8_t* samples = heif_image_get_plane(image, channel, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(image, channel);
    return {cv::Mat(heif_image_get_height(image, channel), heif_image_get_width(image, channel),
                    CV_MAKETYPE(bits > 8 ? CV_16U : CV_8U, channels), samples, stride),
            bits};
}

/// From the samples to RGB and alpha between 0 and 1 (ITU-T H.273). YCgCo comes as Co, Y and Cg.
cv::Mat1d heifColourMatrix(const OwnSteps& own, int bits, int channels) {
    const double step = std::exp2(bits - 8);
    const double top = std::exp2(bits) - 1;
    cv::Mat1d matrix = cv::Mat1d::eye(channels, channels + 1) / top;
    const double black = own.fullRange ? 0 : 16 * step;
    const cv::Mat1d mix =
        own.grey ? cv::Mat1d({3, 4}, {0, 1, 0, -black, 0, 1, 0, -black, 0, 1, 0, -black})
                 : cv::Mat1d({3, 4}, {1, 1, -1, -black, 0, 1, 1, -black - 128 * step, -1, 1, -1, 256 * step - black});
    for (int row = 0; row < 3 && (own.grey || !own.yCgCo.empty()); ++row) {
        for (int column = 0; column < 4; ++column) {
            matrix(row, column < 3 ? column : channels) = mix(row, column) / (own.fullRange ? top : 219 * step);
        }
    }
    return matrix;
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
    cv::Mat pixels;
    int bits = 0;
    const auto planar = own.grey ? decode(heif_colorspace_undefined, heif_chroma_undefined)
                                 : decltype(decode({}, {}))(nullptr, heif_image_release);
    if (planar && heif_image_has_channel(planar.get(), heif_channel_Y) != 0) {
        std::tie(pixels, bits) = heifPlane(planar.get(), heif_channel_Y, 1);
        std::vector<cv::Mat> planes(raster.channels, pixels);
        if (raster.channels == 4) {
            const auto [alpha, alphaBits] = heifPlane(planar.get(), heif_channel_Alpha, 1);
            alpha.convertTo(planes.back() = cv::Mat(), pixels.type(),
                            (std::exp2(bits) - 1) / (std::exp2(alphaBits) - 1));
        }
        cv::merge(planes, pixels);
    } else {
        constexpr std::array layouts{heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA,
                                     heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE};
        const auto image = decode(heif_colorspace_RGB, layouts.at((deep ? 2 : 0) + raster.channels - 3));
        std::tie(pixels, bits) = heifPlane(image.get(), heif_channel_interleaved, raster.channels);
        pixels = pixels.clone();
    }
    cv::transform(pixels.clone(), pixels, heifColourMatrix(own, bits, raster.channels) * (deep ? 65535 : 255));
    for (const auto& [type, contents] : own.turns) {
        if (const std::uint64_t value = numberAt(contents, 0, 1); type == "imir") {
            cv::flip(pixels, pixels, static_cast<int>(value % 2)); // Zero exchanges top and bottom.
        } else if (value % 4 != 0) {
            cv::rotate(pixels.clone(), pixels, static_cast<int>(3 - value % 4)); // Quarter turns to the left.
        }
    }
    if (pixels.size() != target.size() || pixels.type() != target.type()) {
        throwDamaged("its pixels do not fit its header");
    }
    pixels.copyTo(target);
}

} // namespace

Image readHeif(std::string_view bytes, const Progress& progress) {
    [[maybe_unused]] static const heif_error pluginsLoaded = heif_init(nullptr);
    requireDecoderFor(bytes);
    const OwnSteps own(heifProperties(bytes));
    std::string relabelled;
    if (!own.yCgCo.empty()) { // As plain planes of the full range, which libheif passes on.
        relabelled = bytes;
        bytes = relabelled.replace(own.yCgCo.data() - bytes.data() + 8, 3, std::string{'\0', '\0', '\x80'});
    }
    const std::unique_ptr<heif_context, void (*)(heif_context*)> file(heif_context_alloc(), heif_context_free);
    heif_context_set_max_decoding_threads(file.get(), 0);
    requireDecoded(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));
    const auto owner = fetch<heif_image_handle>(heif_image_handle_release, [&](auto** made) {
        return heif_context_get_primary_image_handle(file.get(), made);
    });
    const heif_image_handle* handle = owner.get();
    const int channels = heif_image_handle_has_alpha_channel(handle) != 0 ? 4 : 3;
    const bool deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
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
