#pragma once

#include <libheif/heif.h>

#include <cstring>
#include <filesystem>
#include <string>

namespace patchlab::testing {

struct HeifCoding {
    bool grey = false;
    bool fullRange = true;
    heif_matrix_coefficients matrix = heif_matrix_coefficients_ITU_R_BT_601_6;
};

/// Makes a 64×32 picture whose left half is white, turned by the EXIF code `orientation`. Returns libheif's complaint.
inline std::string makeHeif(const std::filesystem::path& path, int bits, int orientation, const std::string& exif = {},
                            const std::string& profile = {}, HeifCoding coding = {}) {
    heif_context* file = heif_context_alloc();
    heif_encoder* encoder = nullptr;
    heif_image* image = nullptr;
    heif_image_handle* handle = nullptr;
    heif_encoding_options* options = heif_encoding_options_alloc();
    options->image_orientation = static_cast<heif_orientation>(orientation);
    heif_color_profile_nclx* codes = heif_nclx_color_profile_alloc();
    codes->matrix_coefficients = coding.matrix;
    codes->full_range_flag = coding.fullRange ? 1 : 0;
    options->output_nclx_profile = codes;
    options->macOS_compatibility_workaround_no_nclx_profile = 0;
    heif_image_create(64, 32, coding.grey ? heif_colorspace_monochrome : heif_colorspace_YCbCr,
                      coding.grey ? heif_chroma_monochrome : heif_chroma_420, &image);
    heif_image_set_nclx_color_profile(image, codes);
    const int white = coding.fullRange ? (1 << bits) - 1 : 235 << (bits - 8);
    const int black = coding.fullRange ? 0 : 16 << (bits - 8);
    for (const heif_channel channel : {heif_channel_Y, heif_channel_Cb, heif_channel_Cr}) {
        if (coding.grey && channel != heif_channel_Y) {
            break;
        }
        const int width = channel == heif_channel_Y ? 64 : 32;
        const int size = bits > 8 ? 2 : 1;
        int stride = 0;
        heif_image_add_plane(image, channel, width, width / 2, bits);
        std::uint8_t* samples = heif_image_get_plane(image, channel, &stride);
        for (int i = 0; i < width * width / 2; ++i) {
            const int value = channel != heif_channel_Y ? 1 << (bits - 1) : (i % width < 32 ? white : black);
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
    heif_nclx_color_profile_free(codes);
    heif_image_release(image);
    heif_encoder_release(encoder);
    heif_context_free(file);
    return complaint;
}

} // namespace patchlab::testing
