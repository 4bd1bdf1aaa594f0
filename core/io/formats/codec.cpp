#include "core/io/formats/codec.h"

#include "core/io/formats/sample_types.h"
#include "core/io/image_format.h"
#include "core/support/error.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>

namespace patchlab {

namespace {

constexpr int rowsPerBatch = 64;

void configureOpenImageIo() {
    static std::once_flag once;
    std::call_once(once, [] {
        OIIO::attribute("threads", 1); // The calling thread alone: the program's threads are TBB's.
        OIIO::attribute("try_all_readers", 0);
    });
}

SampleType sampleTypeOf(const OIIO::TypeDesc& stored) {
    using OIIO::TypeDesc;
    // In the order of SampleType.
    constexpr std::array types{TypeDesc::UINT8, TypeDesc::INT8, TypeDesc::UINT16, TypeDesc::INT16, TypeDesc::UINT32,
                               TypeDesc::INT32, TypeDesc::HALF, TypeDesc::FLOAT,  TypeDesc::DOUBLE};
    const auto* found = std::ranges::find(types, stored.basetype);
    if (found == types.end()) {
        throw Error(fmt::format("samples of type {} are not supported", stored.c_str()));
    }
    return static_cast<SampleType>(found - types.begin());
}

ImageInfo infoOf(const OIIO::ImageSpec& spec) {
    ImageInfo info{.sampleType = sampleTypeOf(spec.format),
                   .rgb = spec.nchannels >= 3,
                   .alpha = spec.nchannels == 2 || spec.nchannels == 4};
    if (!isFloatingPoint(info.sampleType)) {
        info.peak = static_cast<float>(highestOf(info.sampleType));
    }
    if (const auto* profile = spec.find_attribute("ICCProfile")) {
        const auto* bytes = static_cast<const std::uint8_t*>(profile->data());
        info.iccProfile.assign(bytes, bytes + profile->datasize());
    }
    return info;
}

/// A truncated JPEG reads "successfully", so messages count even after success, bar those that cost no pixels.
void checkDecoding(const OIIO::ImageInput& input, bool succeeded) {
    std::string cause;
    for (const std::string& line : OIIO::Strutil::splits(input.geterror(), "\n")) {
        const auto says = [&](const char* words) { return line.find(words) != std::string::npos; };
        if (cause.empty() && !says("extraneous bytes") && !says("JFIF revision") && !says("Invalid SOS parameters")) {
            cause = line.substr(0, line.find(" (\""));
        }
    }
    if (cause.find("does not support random access") != std::string::npos) {
        throw Error("compressed planes of this bit depth are not supported; save it uncompressed or with 16 bits");
    }
    if (!succeeded || !cause.empty()) {
        throw Error(cause.empty() ? "the file is truncated or damaged"
                                  : fmt::format("the file is truncated or damaged ({})", cause));
    }
}

/// Whole tiles and strips, because compressed ones cannot be entered midway.
int batchHeight(const OIIO::ImageSpec& spec) {
    if (spec.tile_width > 0) {
        return std::min(spec.tile_height, spec.height);
    }
    const int strip = spec.get_int_attribute("tiff:RowsPerStrip", 1);
    const int rows = strip < 1 ? spec.height : std::min(strip, spec.height);
    if (rows <= rowsPerBatch) {
        return std::min(spec.height, rowsPerBatch / rows * rows);
    }
    return spec.get_string_attribute("planarconfig") == "separate" ? rows : rowsPerBatch;
}

template <typename T>
void readBatches(OIIO::ImageInput& input, int page, Image& image, const Progress& progress) {
    const OIIO::ImageSpec spec = input.spec();
    const OIIO::TypeDesc type = std::is_same_v<T, float> ? OIIO::TypeFloat : spec.format;
    const int channels = spec.nchannels;
    const int batch = batchHeight(spec);
    std::vector<T> buffer(static_cast<std::size_t>(batch) * spec.width * channels);
    for (int y = 0; y < spec.height; y += batch) {
        progress.throwIfStopped();
        const int rows = std::min(batch, spec.height - y);
        const int top = spec.y + y;
        checkDecoding(input, spec.tile_width > 0
                                 ? input.read_tiles(page, 0, spec.x, spec.x + spec.width, top, top + rows, 0, 1, 0,
                                                    channels, type, buffer.data())
                                 : input.read_scanlines(page, 0, top, top + rows, 0, 0, channels, type, buffer.data()));
        for (int channel = 0; channel < channels; ++channel) {
            float* target = &image.at(0, y, channel);
            for (std::size_t i = 0; i < static_cast<std::size_t>(rows) * spec.width; ++i) {
                target[i] = static_cast<float>(buffer[i * channels + channel]);
            }
        }
        progress.report(static_cast<double>(y + rows) / spec.height);
    }
}

} // namespace

struct Decoder::State {
    std::optional<OIIO::Filesystem::IOMemReader> memory;
    std::unique_ptr<OIIO::ImageInput> input;
};

Decoder::Decoder(const char* format, const std::filesystem::path& path, std::string_view bytes, bool rawColour)
    : state_(std::make_unique<State>()) {
    configureOpenImageIo();
    state_->input = OIIO::ImageInput::create(format);
    if (!state_->input) {
        throw Error(OIIO::geterror());
    }
    if (!bytes.empty()) {
        state_->input->set_ioproxy(&state_->memory.emplace(const_cast<char*>(bytes.data()), bytes.size()));
    }
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    hints.attribute("oiio:RawColor", rawColour ? 1 : 0);
    OIIO::ImageSpec spec;
    checkDecoding(*state_->input, state_->input->open(path.string(), spec, hints));
}

Decoder::~Decoder() = default;

Image Decoder::read(int page, const Progress& progress) {
    OIIO::ImageInput& input = *state_->input;
    checkDecoding(input, input.seek_subimage(page, 0));
    const OIIO::ImageSpec& spec = input.spec();
    requireWithinLimits(spec.width, spec.height, spec.nchannels);
    Image image(spec.width, spec.height, spec.nchannels, infoOf(spec));
    withSampleType(image.info().sampleType, [&]<typename T>(T) { readBatches<T>(input, page, image, progress); });
    return image;
}

std::string encodePixels(const char* format, const Image& image, const Encoding& encoding, const Progress& progress,
                         int jpegQuality) {
    configureOpenImageIo();
    OIIO::ImageSpec spec(encoding.width, encoding.height, encoding.channels(),
                         encoding.type == SampleType::UInt8 ? OIIO::TypeDesc::UINT8 : OIIO::TypeDesc::UINT16);
    spec.alpha_channel = encoding.alpha ? encoding.channels() - 1 : -1;
    spec.attribute("oiio:UnassociatedAlpha", 1);
    if (std::string_view(format) == "jpeg") {
        spec.attribute("Compression", fmt::format("jpeg:{}", jpegQuality));
        spec.attribute("jpeg:subsampling", jpegQuality >= 90 ? "4:4:4" : "4:2:0");
    }

    // Into memory, since OpenImageIO does not report a write that fails while it closes a file.
    OIIO::Filesystem::IOVecOutput memory;
    const auto output = OIIO::ImageOutput::create(format);
    if (!output) {
        throw Error(OIIO::geterror());
    }
    bool succeeded = output->set_ioproxy(&memory) && output->open(format, spec);
    for (int y = 0; succeeded && y < encoding.height; ++y) {
        progress.throwIfStopped();
        succeeded = output->write_scanline(y, 0, spec.format, encodeRow(image, encoding, y).data());
        progress.report((y + 1.0) / encoding.height);
    }
    if (!succeeded || !output->close()) {
        throw Error(fmt::format("encoding failed ({})", output->geterror()));
    }
    return {memory.buffer().begin(), memory.buffer().end()};
}

std::string toHalfBytes(std::string_view floats) {
    std::string halves(floats.size() / 2, '\0');
    OIIO::convert_pixel_values(OIIO::TypeDesc::FLOAT, floats.data(), OIIO::TypeDesc::HALF, halves.data(),
                               static_cast<int>(floats.size() / sizeof(float)));
    return halves;
}

} // namespace patchlab
