#include "core/io/formats/formats.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/metadata/exif.h"
#include "core/io/raster.h"

#include <cstdio>

#include <jpeglib.h>

// It numbers the messages by the version that the header above states.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csetjmp>

namespace patchlab {

using namespace std::string_view_literals;

namespace {

constexpr int exifMarker = JPEG_APP0 + 1;
constexpr int profileMarker = JPEG_APP0 + 2;
constexpr int photoshopMarker = JPEG_APP0 + 13;
constexpr auto exifPrefix = "Exif\0\0"sv;
constexpr auto xmpPrefix = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr auto photoshopPrefix = "Photoshop 3.0\0"sv;
constexpr std::size_t maxSegmentBytes = 65533;

/// `State` is that of compression or of decompression.
template <typename State>
class Libjpeg : private jpeg_error_mgr {
public:
    explicit Libjpeg(void (*create)(State*, int, std::size_t)) {
        state.err = jpeg_std_error(this);
        error_exit = [](j_common_ptr common) { std::longjmp(static_cast<Libjpeg*>(common->err)->back_, 1); };
        // The library would paint over missing pixels, so only the warnings that cost none are tolerated.
        emit_message = [](j_common_ptr common, int level) {
            constexpr std::array harmless{JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL, JWRN_ADOBE_XFORM,
                                          JWRN_BOGUS_ICC};
            if (common->err->msg_code == JWRN_JPEG_EOF) { // If pixels are missing, another warning follows.
                static_cast<Libjpeg*>(common->err)->endedEarly = true;
            } else if (level < 0 && std::ranges::count(harmless, common->err->msg_code) == 0) {
                common->err->error_exit(common);
            }
        };
        call(create, JPEG_LIB_VERSION, sizeof(State));
    }
    Libjpeg(const Libjpeg&) = delete;
    ~Libjpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    /// Errors jump back to here, past nothing that has a destructor.
    template <typename Function, typename... Arguments>
    auto call(Function function, Arguments... arguments) {
        if (setjmp(back_) != 0) {
            fail();
        }
        return function(&state, arguments...);
    }

    State state{};
    bool endedEarly = false;

private:
    [[noreturn]] void fail() {
        if (msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc();
        }
        if (msg_code == JERR_FILE_WRITE) {
            throw Error(std::generic_category().message(errno));
        }
        if (msg_code == JERR_BAD_PRECISION) {
            throw Error(fmt::format("{}-bit JPEG is not supported; convert it to a 16-bit TIFF", msg_parm.i[0]));
        }
        std::array<char, JMSG_LENGTH_MAX> text{};
        format_message(reinterpret_cast<j_common_ptr>(&state), text.data());
        state.is_decompressor != 0 ? throwDamaged(text.data()) : throw Error(text.data());
    }

    std::jmp_buf back_{};
};

void adoptSegment(int marker, std::string_view data, FileMetadata& metadata, ImageInfo& info) {
    const auto is = [&](int kind, std::string_view prefix) { return marker == kind && data.starts_with(prefix); };
    if (is(exifMarker, exifPrefix) && metadata.exif.empty()) {
        adoptExif(data, metadata, info);
    } else if (is(exifMarker, xmpPrefix)) {
        metadata.xmp = data.substr(xmpPrefix.size());
    } else if (is(photoshopMarker, photoshopPrefix)) {
        metadata.photoshop += data.substr(photoshopPrefix.size());
    } else if (marker == JPEG_COM && !data.starts_with(recordStart)) {
        metadata.jpegComments.emplace_back(data);
    } else if (is(exifMarker, "http://ns.adobe.com/xmp/extension/") || is(profileMarker, "MPF\0"sv) ||
               is(profileMarker, "urn:iso:std:iso:ts:21496") || is(profileMarker, "FPXR") || is(JPEG_APP0, "JFXX")) {
        metadata.lostOnReading.emplace_back(extrasDropped);
    } else if (is(JPEG_APP0 + 11, "JP")) {
        metadata.lostOnReading.emplace_back(
            "Content credentials and other boxes were bound to the old pixels, so they were dropped.");
    } else if (marker != JPEG_COM && !is(JPEG_APP0, "JFIF") && !is(JPEG_APP0 + 14, "Adobe") &&
               !is(profileMarker, "ICC_PROFILE") && !is(exifMarker, exifPrefix)) {
        metadata.jpegSegments.emplace_back(marker, data);
    }
}

void adoptHeader(Libjpeg<jpeg_decompress_struct>& lib, Raster& raster) {
    const jpeg_decompress_struct& state = lib.state;
    for (const auto* segment = state.marker_list; segment != nullptr; segment = segment->next) {
        adoptSegment(segment->marker, {reinterpret_cast<const char*>(segment->data), segment->data_length},
                     raster.metadata, raster.info);
    }
    JOCTET* profile = nullptr;
    if (unsigned size = 0; lib.call(jpeg_read_icc_profile, &profile, &size) != 0) {
        const std::unique_ptr<void, void (*)(void*)> owner(profile, std::free);
        raster.info.iccProfile.assign(profile, profile + size);
    }
    const double factor = state.density_unit == 2 ? centimetresPerInch : 1;
    const PixelDensity density{factor * state.X_density, factor * state.Y_density, state.density_unit != 0};
    if (density.x > 0 && density.y > 0 && (density.perInch || density.x != density.y)) {
        raster.metadata.density = density;
    }
}

/// Whether each coefficient of a progressive file has come to its last bit.
bool hasAllScans(const jpeg_decompress_struct& state) {
    return state.coef_bits != nullptr &&
           std::ranges::all_of(std::span(state.coef_bits, state.num_components),
                               [](const auto& bits) { return std::ranges::count(bits, 0) == DCTSIZE2; });
}

void writeSegments(Libjpeg<jpeg_compress_struct>& lib, const Image& image, const Encoding& encoding, Destination& to) {
    const FileMetadata& metadata = metadataOf(image);
    const auto fits = [&](std::size_t size, std::size_t limit, std::string_view what) {
        if (size > limit) {
            to.warnings.push_back(fmt::format("The {} is too large for JPEG, so it was dropped.", what));
        }
        return size <= limit;
    };
    const auto add = [&](int marker, std::string_view prefix, std::string_view data, std::string_view what) {
        if (const std::string whole = std::string(prefix).append(data);
            !data.empty() && fits(whole.size(), maxSegmentBytes, what)) {
            lib.call(jpeg_write_marker, marker, reinterpret_cast<const JOCTET*>(whole.data()), whole.size());
        }
    };
    add(exifMarker, exifPrefix, exifBlock(image, to.format, to.warnings), "EXIF data");
    add(exifMarker, xmpPrefix, metadata.xmp, "XMP data");
    constexpr std::size_t maxProfileBytes = 255 * (maxSegmentBytes - 14);
    if (const auto& profile = image.info().iccProfile;
        profileSuits(image, encoding, to.warnings) && fits(profile.size(), maxProfileBytes, "colour profile")) {
        lib.call(jpeg_write_icc_profile, profile.data(), profile.size());
    }
    add(photoshopMarker, photoshopPrefix, metadata.photoshop, "IPTC and Photoshop data");
    for (const auto& [marker, data] : metadata.jpegSegments) {
        add(marker, {}, data, "segment");
    }
    add(JPEG_COM, {}, to.record, "record");
    for (const std::string& comment : metadata.jpegComments) {
        add(JPEG_COM, {}, comment, "comment");
    }
}

} // namespace

Image readJpeg(std::string_view bytes, const Progress& progress) {
    Libjpeg lib(jpeg_CreateDecompress);
    jpeg_decompress_struct& state = lib.state;
    lib.call(jpeg_mem_src, reinterpret_cast<const JOCTET*>(bytes.data()), bytes.size());
    for (int marker = JPEG_APP0; marker < JPEG_APP0 + 16; ++marker) {
        lib.call(jpeg_save_markers, marker, maxSegmentBytes);
    }
    lib.call(jpeg_save_markers, JPEG_COM, maxSegmentBytes);
    lib.call(jpeg_read_header, TRUE);
    Raster raster(state.image_width, state.image_height, state.num_components, SampleType::UInt8);
    adoptHeader(lib, raster);
    if (raster.channels == 4) {
        // JPEG holds what the inks leave of white.
        raster.inks = true;
        raster.info.invertedFrom = 255;
        raster.info.alpha = false;
    }

    // A progressive file is taken in step by step, so that this can be stopped.
    state.buffered_image = lib.call(jpeg_has_multiple_scans);
    lib.call(jpeg_start_decompress);
    if (state.buffered_image != 0) {
        constexpr int maxScans = 1000; // Encoders make about ten, and each costs a pass over the picture.
        while (lib.call(jpeg_consume_input) != JPEG_REACHED_EOI) {
            state.input_scan_number > maxScans ? throwDamaged("too many scans") : progress.throwIfStopped();
        }
        if (lib.endedEarly && !hasAllScans(state)) {
            throwDamaged("scans are missing");
        }
        lib.call(jpeg_start_output, state.input_scan_number);
    }
    if (state.jpeg_color_space == JCS_GRAYSCALE || state.jpeg_color_space == JCS_YCbCr) {
        for (const jpeg_component_info& part : std::span(state.comp_info, std::min(2, state.num_components))) {
            if (part.quant_table != nullptr) {
                std::ranges::copy(part.quant_table->quantval, std::back_inserter(raster.info.quantisation));
            }
        }
    }
    for (int y = 0; y < raster.height; ++y) {
        progress.throwIfStopped();
        JSAMPROW row = raster.row(y);
        lib.call(jpeg_read_scanlines, &row, 1);
        progress.report(1.0 * y / raster.height);
    }
    if (state.buffered_image != 0) {
        lib.call(jpeg_finish_output);
    }
    lib.call(jpeg_finish_decompress);
    if (lib.endedEarly && state.arith_code != 0) { // That decoder goes on without a word.
        throwDamaged("it ends too soon");
    }
    constexpr std::size_t longestPadding = 4096; // Cameras pad files to whole sectors, and phones append films.
    if (state.src->bytes_in_buffer > longestPadding) {
        raster.metadata.lostOnReading.emplace_back(extrasDropped);
    }
    return raster.toImage(progress);
}

void writeJpeg(const Image& image, const Encoding& encoding, Destination& destination, const Progress& progress) {
    constexpr int fullChromaQuality = 90;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
        std::fopen(destination.file.temporaryPath().c_str(), "wbe"), std::fclose);
    if (!file) {
        throw Error(std::generic_category().message(errno));
    }
    Libjpeg lib(jpeg_CreateCompress);
    jpeg_compress_struct& state = lib.state;
    lib.call(jpeg_stdio_dest, file.get()); // It flushes and checks the stream when it finishes.
    state.image_width = encoding.width;
    state.image_height = encoding.height;
    state.input_components = encoding.channels();
    state.in_color_space = encoding.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
    lib.call(jpeg_set_defaults);
    lib.call(jpeg_set_quality, destination.quality, TRUE);
    if (destination.quality >= fullChromaQuality) {
        state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
    }
    // A higher density comes from a microscope's TIFF, and the EXIF block has it.
    if (const auto density = densityOf(metadataOf(image)); density && std::max(density->x, density->y) <= 65535) {
        state.density_unit = density->perInch ? 1 : 0;
        state.X_density = std::lround(density->x);
        state.Y_density = std::lround(density->y);
    }
    lib.call(jpeg_start_compress, TRUE);
    writeSegments(lib, image, encoding, destination);
    encodeRows(image, encoding, false, progress, [&](std::string& row) {
        auto* samples = reinterpret_cast<JSAMPROW>(row.data());
        lib.call(jpeg_write_scanlines, &samples, 1);
    });
    lib.call(jpeg_finish_compress);
}

} // namespace patchlab
