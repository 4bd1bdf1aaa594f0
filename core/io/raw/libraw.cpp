#include "core/io/raw/libraw.h"

#include "core/io/formats/formats.h"
#include "core/io/formats/isolation.h"

#include <libraw/libraw.h>
#include <opencv2/core.hpp>

#include <cstring>
#include <future>

namespace patchlab {
namespace {

/// A file that LibRaw has opened.
class OpenRaw {
public:
    explicit OpenRaw(std::string_view file) {
        // It would paint over what is missing.
        library_->set_dataerror_handler([](void* damaged, const char*, auto) { *static_cast<bool*>(damaged) = true; },
                                        &damaged_);
        require(library_->open_buffer(const_cast<char*>(file.data()), file.size()));
        if (library_->is_fuji_rotated() != 0) {
            throw Error("its Super CCD has diagonal rows, which are not supported; develop it to a 16-bit TIFF first");
        }
    }

    void require(int status) const {
        if (status == LIBRAW_FILE_UNSUPPORTED || status == LIBRAW_NOT_IMPLEMENTED) {
            throw Error(
                fmt::format("LibRaw {} does not know its camera or its compression, or it is no whole RAW file; "
                            "convert it to a DNG first",
                            LibRaw::version()));
        }
        if (status != LIBRAW_SUCCESS || damaged_) {
            throwDamaged(damaged_ ? "LibRaw missed some of its data" : libraw_strerror(status));
        }
    }

    LibRaw* operator->() const { return library_.get(); }

private:
    std::unique_ptr<LibRaw> library_ = std::make_unique<LibRaw>();
    bool damaged_ = false;
};

/// On a new thread, since a copy of one that has used OpenMP would wait for helpers that were not copied.
void runLibRaw(std::span<std::uint8_t> result, const Progress& progress, const std::function<void()>& work) {
    decodeApart(result, progress, [&] { std::async(std::launch::async, work).get(); });
}

Sensor::Text textOf(std::string_view text) {
    Sensor::Text copy{};
    text.copy(copy.data(), copy.size() - 1);
    return copy;
}

void adoptGeometry(const libraw_data_t& data, Sensor& sensor) {
    const libraw_image_sizes_t& sizes = data.sizes;
    sensor.width = sizes.width;
    sensor.height = sizes.height;
    sensor.left = sizes.left_margin;
    sensor.top = sizes.top_margin;
    sensor.frameWidth = std::max<int>(sizes.raw_width, sensor.left + sensor.width);
    sensor.frameHeight = std::max<int>(sizes.raw_height, sensor.top + sensor.height);
    sensor.colours = std::clamp(data.idata.colors, 1, 4);
    sensor.channels = data.idata.filters != 0 ? 1 : sensor.colours;
    sensor.orientation = std::array{1, 2, 4, 3, 5, 8, 6, 7}.at(sizes.flip & 7);
    sensor.pixelAspect = sizes.pixel_aspect;
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    const libraw_raw_inset_crop_t& inset = sizes.raw_inset_crops[0];
#else
    const libraw_raw_inset_crop_t& inset = sizes.raw_inset_crop;
#endif
    const cv::Rect crop(inset.cleft - sensor.left, inset.ctop - sensor.top, inset.cwidth, inset.cheight);
    if ((crop & cv::Rect(0, 0, sensor.width, sensor.height)) == crop) {
        sensor.crop = {crop.x, crop.y, crop.width, crop.height};
    }
}

void adoptLevels(const OpenRaw& raw, Sensor& sensor) {
    const libraw_colordata_t& colour = raw->imgdata.color;
    const std::span blacks(colour.cblack); // For each colour, and then a pattern with its rows and columns.
    for (int y = 0; y < Sensor::cellSide; ++y) {
        for (int x = 0; x < Sensor::cellSide; ++x) {
            const int site = sensor.mosaic() ? raw->COLOR(y, x) & 3 : 0;
            sensor.pattern[y][x] = static_cast<std::uint8_t>(site == 3 && sensor.colours == 3 ? 1 : site);
            const std::size_t place =
                blacks[4] * blacks[5] > 0 ? 6 + y % blacks[4] * blacks[5] + x % blacks[5] : blacks.size();
            for (int channel = 0; channel < sensor.channels; ++channel) {
                sensor.blacks.at(channel)[y][x] = cv::saturate_cast<std::uint16_t>(
                    colour.black + blacks[site + channel] + (place < blacks.size() ? blacks[place] : 0));
            }
        }
    }
    sensor.white = static_cast<int>(std::clamp(colour.maximum, 1U, 65535U));
}

/// The matrix is that with which LibRaw would develop the file, wherever it has it from.
void adoptColours(const libraw_data_t& data, Sensor& sensor) {
    const libraw_colordata_t& colour = data.color;
    const cv::Matx33d xyzOfRgb(0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193,
                               0.950227);
    cv::Mat1d toRgb(3, sensor.colours);
    for (int i = 0; i < 3 * sensor.colours; ++i) {
        toRgb(i) = colour.rgb_cam[i / sensor.colours][i % sensor.colours];
    }
    cv::Mat1d balanced;
    cv::invert(toRgb, balanced, cv::DECOMP_SVD);
    balanced = balanced * cv::Mat(xyzOfRgb.inv());
    const auto usable = [&](const float* gains) {
        return std::all_of(gains, gains + sensor.colours, [](float gain) { return std::isnormal(gain) && gain > 0; });
    };
    const std::array<float, 4> ones{1, 1, 1, 1};
    const float* daylight = usable(colour.pre_mul) ? colour.pre_mul : ones.data();
    const float* asShot = usable(colour.cam_mul) ? colour.cam_mul : daylight;
    for (int i = 0; i < sensor.colours; ++i) {
        for (int k = 0; k < 3; ++k) {
            sensor.fromXyz.at(i).at(k) =
                balanced(i, k) * *std::min_element(daylight, daylight + sensor.colours) / daylight[i];
        }
        sensor.neutral.at(i) = *std::min_element(asShot, asShot + sensor.colours) / asShot[i];
    }
    std::copy_n(data.idata.cdesc, 4, sensor.colourNames.begin());
}

void adoptShot(const libraw_data_t& data, Sensor& sensor) {
    sensor.make = textOf(data.idata.make);
    sensor.model = textOf(data.idata.model);
    sensor.lens = textOf(data.lens.Lens[0] != '\0' ? data.lens.Lens : data.lens.makernotes.Lens);
    if (const std::tm* local = data.other.timestamp > 0 ? std::localtime(&data.other.timestamp) : nullptr) {
        std::ignore = std::strftime(sensor.taken.data(), sensor.taken.size(), "%Y:%m:%d %H:%M:%S", local);
    }
    sensor.iso = data.other.iso_speed;
    sensor.seconds = data.other.shutter;
    sensor.aperture = data.other.aperture;
    sensor.focalLength = data.other.focal_len;
    sensor.located = data.other.parsed_gps.gpsparsed != 0;
}

void copySamples(const OpenRaw& raw, const Raster& samples) {
    // This also applies what some cameras keep apart, such as Phase One's corrections.
    raw.require(raw->raw2image());
    for (int y = 0; y < samples.height; ++y) {
        auto* row = reinterpret_cast<std::uint16_t*>(samples.row(y));
        for (int x = 0; x < samples.width; ++x) {
            const std::uint16_t* pixel = raw->imgdata.image[std::size_t{1} * y * samples.width + x];
            const int site = raw->imgdata.idata.filters != 0 ? raw->COLOR(y, x) & 3 : 0;
            std::copy_n(pixel + site, samples.channels, row + x * samples.channels);
        }
    }
}

} // namespace

Unpacked unpackRaw(std::string_view file, const Progress& progress) {
    Sensor sensor;
    runLibRaw({reinterpret_cast<std::uint8_t*>(&sensor), sizeof sensor}, progress,
              [&] { adoptGeometry(OpenRaw(file)->imgdata, sensor); });
    // The rows after the last bring the rest of the description back, which only unpacking completes.
    const int spare = static_cast<int>(sizeof sensor / (std::size_t{2} * std::max(1, sensor.width))) + 1;
    Raster samples(sensor.width, sensor.height + spare, sensor.channels, SampleType::UInt16);
    samples.height = sensor.height;
    runLibRaw({samples.row(0), samples.row(sensor.height) + sizeof sensor}, progress, [&] {
        const OpenRaw raw(file);
        raw.require(raw->unpack());
        adoptGeometry(raw->imgdata, sensor);
        if (sensor.width != samples.width || sensor.height != samples.height || sensor.channels != samples.channels) {
            throwDamaged("its size is not the one that it states");
        }
        copySamples(raw, samples);
        adoptLevels(raw, sensor);
        adoptColours(raw->imgdata, sensor);
        adoptShot(raw->imgdata, sensor);
        std::memcpy(samples.row(sensor.height), &sensor, sizeof sensor);
    });
    std::memcpy(&sensor, samples.row(sensor.height), sizeof sensor);
    return {sensor, std::move(samples)};
}

void developRaw(std::string_view file, Raster& picture, const Progress& progress) {
    runLibRaw({picture.row(0), picture.row(picture.height)}, progress, [&] {
        const OpenRaw raw(file);
        libraw_output_params_t& settings = raw->imgdata.params;
        settings.use_camera_wb = 1;
        settings.no_auto_bright = 1; // With the next, so that a part looks as it does in the whole.
        settings.adjust_maximum_thr = 0;
        settings.user_flip = 0;
        settings.use_fuji_rotate = 0;
        settings.output_bps = 16;
        settings.gamm[0] = 1 / 2.4;
        settings.gamm[1] = 12.92;
        constexpr int tileSide = 512; // Only the bilinear method takes a smaller X-Trans picture.
        if (raw->imgdata.idata.filters == LIBRAW_XTRANS && std::min(picture.width, picture.height) < tileSide) {
            settings.user_qual = 0;
        }
        raw.require(raw->unpack());
        raw.require(raw->dcraw_process());
        std::array<int, 4> made{};
        raw->get_mem_image_format(made.data(), &made[1], &made[2], &made[3]);
        if (made != std::array{picture.width, picture.height, picture.channels, 16}) {
            throw Error("LibRaw develops it to another size");
        }
        raw.require(raw->copy_mem_image(picture.row(0), static_cast<int>(picture.rowBytes()), 0));
    });
}

} // namespace patchlab
