#pragma once

#include <libheif/heif.h>

#include <cstring>
#include <filesystem>
#include <string>

namespace patchlab::testing {

/// Makes a 64×32 picture whose left half is white, turned by the EXIF code `orientation`. Returns libheif's complaint.
inline std::string makeHeif(const std::filesystem::path& path, int bits, int orientation, const std::string& exif = {},
                            const std::string& profile = {}) {
    heif_context* file = heif_context_alloc();
    heif_encoder* encoder = nullptr;
    heif_image* image = nullptr;
    heif_image_handle* handle = nullptr;
    heif_encoding_options* options = heif_encoding_options_alloc();
    options->image_orientation = static_cast<heif_orientation>(orientation);
    heif_image_create(64, 32, heif_colorspace_YCbCr, heif_chroma_420, &image);
    for (const heif_channel channel : {heif_channel_Y, heif_channel_Cb, heif_channel_Cr}) {
        const int width = channel == heif_channel_Y ? 64 : 32;
        const int size = bits > 8 ? 2 : 1;
        int stride = 0;
        heif_image_add_plane(image, channel, width, width / 2, bits);
        std::uint8_t* samples = heif_image_get_plane(image, channel, &stride);
        for (int i = 0; i < width * width / 2; ++i) {
            const int value = channel != heif_channel_Y ? 1 << (bits - 1) : (i % width < 32 ? (1 << bits) - 1 : 0);
            std::memcpy(samples + i / width * stride + i % width * size, &value, size);
        }
    }
    if (!profile.empty()) {
        heif_image_set_raw_color_profile(image, "prof", profile.data(), profile.size());
    }
    heif_context_get_encoder_for_format(
        file, path.extension() == ".avif" ? heif_compression_AV1 : heif_compression_HEVC, &encoder);
    heif_error error = heif_context_encode_image(file, image, encoder, options, &handle);
    if (error.code == heif_error_Ok && !exif.empty()) {
        error = heif_context_add_exif_metadata(file, handle, exif.data(), static_cast<int>(exif.size()));
    }
    error = error.code == heif_error_Ok ? heif_context_write_to_file(file, path.c_str()) : error;
    std::string complaint = error.code == heif_error_Ok ? "" : error.message;
    heif_image_handle_release(handle);
    heif_encoding_options_free(options);
    heif_image_release(image);
    heif_encoder_release(encoder);
    heif_context_free(file);
    return complaint;
}

} // namespace patchlab::testing
