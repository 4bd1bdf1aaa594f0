#include "core/io/raw/libraw.h"

#include "core/io/formats/formats.h"
#include "core/io/formats/isolation.h"
#include "core/support/platform.h"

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
    decodeApart(result, progress, [&] {
        // A camera's clock has no zone. LibRaw reads some as local time and others as UTC, which are then the same.
        platform::useUniversalTime();
        std::async(std::launch::async, work).get();
    });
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
                sensor.blacks.at(channel)[y][x] = static_cast<float>(colour.black + blacks[site + channel] +
                                                                     (place < blacks.size() ? blacks[place] : 0));
            }
        }
    }
    sensor.white = static_cast<int>(std::clamp(colour.maximum, 1U, 65535U));
}

bool areUsable(const float* gains, int count) {
    return std::all_of(gains, gains + count, [](float gain) { return std::isnormal(gain) && gain > 0; });
}

void setNeutral(const float* gains, Sensor& sensor) {
    for (int i = 0; i < sensor.colours; ++i) {
        sensor.neutral.at(i) = *std::min_element(gains, gains + sensor.colours) / gains[i];
    }
}

/// The matrix is that with which LibRaw would develop the file, wherever it has it from.
void adoptColours(const OpenRaw& raw, Sensor& sensor) {
    const libraw_data_t& data = raw->imgdata;
    const libraw_colordata_t& colour = data.color;
    const cv::Matx33d xyzOfRgb(0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193,
                               0.950227);
    cv::Mat1d toRgb(3, sensor.colours);
    const bool tabled = data.rawdata.ioparams.raw_color == 0;
    const bool embedded = colour.cmatrix[0][0] > 0.125F; // As LibRaw tells.
    sensor.knownColours = tabled || embedded || sensor.colours == 1;
    const auto& matrix = !tabled && embedded ? colour.cmatrix : colour.rgb_cam;
    for (int i = 0; i < 3 * sensor.colours; ++i) {
        toRgb(i) = matrix[i / sensor.colours][i % sensor.colours];
    }
    cv::Mat1d balanced;
    cv::invert(toRgb, balanced, cv::DECOMP_SVD);
    balanced = balanced * cv::Mat(xyzOfRgb.inv());
    const std::array<float, 4> ones{1, 1, 1, 1};
    const float* daylight = areUsable(colour.pre_mul, sensor.colours) ? colour.pre_mul : ones.data();
    const bool stored = areUsable(colour.cam_mul, sensor.colours);
    // A small RAW comes with its balance applied, so that belongs to the camera's response.
    const bool applied = stored && (colour.as_shot_wb_applied != 0 || raw->is_nikon_sraw() != 0);
    sensor.knownBalance = stored || sensor.colours == 1;
    setNeutral(applied ? ones.data() : stored ? colour.cam_mul : daylight, sensor);
    for (int i = 0; i < sensor.colours; ++i) {
        const double response = *std::min_element(daylight, daylight + sensor.colours) / daylight[i] *
                                (applied ? colour.cam_mul[i] / colour.cam_mul[1] : 1);
        for (int k = 0; k < 3; ++k) {
            sensor.fromXyz.at(i).at(k) = balanced(i, k) * response;
        }
    }
    std::copy_n(data.idata.cdesc, 4, sensor.colourNames.begin());
}

/// Some cameras store a patch of white, or ask for a grey world. Only a development shows the gains that follow.
void adoptDerivedBalance(const OpenRaw& raw, Sensor& sensor) {
    const libraw_colordata_t& colour = raw->imgdata.color;
    const bool asksForGrey = colour.cam_mul[0] < 0;
    if (sensor.colours == 1 || !(asksForGrey || (sensor.knownBalance && colour.white[0][0] != 0))) {
        return;
    }
    raw->imgdata.params.use_camera_wb = 1;
    raw->imgdata.params.half_size = 1;
    raw->imgdata.params.user_qual = 0;
    if (raw->dcraw_process() == LIBRAW_SUCCESS && areUsable(colour.pre_mul, sensor.colours)) {
        setNeutral(colour.pre_mul, sensor);
    }
}

void adoptShot(const libraw_data_t& data, Sensor& sensor) {
    sensor.make = textOf(data.idata.make);
    sensor.model = textOf(data.idata.model);
    sensor.lens = textOf(data.lens.Lens[0] != '\0' ? data.lens.Lens : data.lens.makernotes.Lens);
    if (const std::tm* local = data.other.timestamp > 0 ? std::localtime(&data.other.timestamp) : nullptr) {
        std::ignore = std::strftime(sensor.taken.data(), sensor.taken.size(), "%Y:%m:%d %H:%M:%S", local);
    }
    sensor.owner = textOf(data.other.artist);
    sensor.serial = textOf(data.shootinginfo.BodySerial);
    sensor.lensSerial = textOf(data.lens.LensSerial);
    sensor.frames = static_cast<int>(std::min(data.idata.raw_count, 1000U));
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

/// They are black where LibRaw keeps no frame, or one that still lacks Phase One's corrections.
void copyMargins(const OpenRaw& raw, const Sensor& sensor, std::uint16_t* margins) {
    const libraw_image_sizes_t& sizes = raw->imgdata.sizes;
    const std::uint16_t* frame = raw->imgdata.rawdata.ph1_cblack != nullptr ? nullptr : raw->imgdata.rawdata.raw_image;
    const cv::Rect active(sensor.left, sensor.top, sensor.width, sensor.height);
    for (int y = 0; y < sensor.frameHeight; ++y) {
        for (int x = 0; x < sensor.frameWidth; ++x) {
            if (!active.contains(cv::Point(x, y))) {
                *margins++ = frame != nullptr && x < sizes.raw_width && y < sizes.raw_height
                                 ? frame[std::size_t{1} * y * sizes.raw_pitch / 2 + x]
                                 : cv::saturate_cast<std::uint16_t>(sensor.blacks[0][0][0]);
            }
        }
    }
}

/// Some cameras write zero for their dead pixels. Each gets the mean of the nearest of its colour.
void fillZeros(const Sensor& sensor, const Raster& samples) {
    cv::Mat1w mosaic(samples.height, samples.width, reinterpret_cast<std::uint16_t*>(samples.row(0)));
    const auto colourAt = [&](cv::Point at) {
        return sensor.pattern[at.y % Sensor::cellSide][at.x % Sensor::cellSide];
    };
    std::vector<cv::Point> dead;
    cv::findNonZero(mosaic == 0, dead);
    for (const cv::Point at : dead) {
        cv::Vec2i sums;
        for (int index = 0; index < 25; ++index) {
            const cv::Point near = at + cv::Point(index % 5 - 2, index / 5 - 2);
            if (near.inside({{}, mosaic.size()}) && colourAt(near) == colourAt(at) && mosaic(near) > 0) {
                sums += cv::Vec2i(mosaic(near), 1);
            }
        }
        mosaic(at) = static_cast<std::uint16_t>(sums[0] / std::max(1, sums[1]));
    }
}

std::size_t marginsOf(const Sensor& sensor) {
    return sensor.channels == 1 ? sensor.marginsAbove(sensor.frameHeight) : 0;
}

} // namespace

Unpacked unpackRaw(std::string_view file, const Progress& progress) {
    Sensor sensor;
    runLibRaw({reinterpret_cast<std::uint8_t*>(&sensor), sizeof sensor}, progress,
              [&] { adoptGeometry(OpenRaw(file)->imgdata, sensor); });
    // The rows after the last bring back the margins, and the rest of the description, which only unpacking completes.
    const std::size_t marginCount = marginsOf(sensor);
    const std::size_t spareBytes = sizeof sensor + 2 * marginCount;
    const int spare = static_cast<int>(std::min<std::size_t>(spareBytes / (std::size_t{2} * std::max(1, sensor.width)),
                                                             INT_MAX / 2)) +
                      1;
    Raster samples(sensor.width, sensor.height + spare, sensor.channels, SampleType::UInt16);
    samples.height = sensor.height;
    std::uint8_t* described = samples.row(sensor.height);
    auto* margins = reinterpret_cast<std::uint16_t*>(described + sizeof sensor);
    runLibRaw({samples.row(0), described + spareBytes}, progress, [&] {
        const OpenRaw raw(file);
        raw.require(raw->unpack());
        adoptGeometry(raw->imgdata, sensor);
        if (sensor.width != samples.width || sensor.height != samples.height || sensor.channels != samples.channels) {
            throwDamaged("its size is not the one that it states");
        }
        if (marginsOf(sensor) != marginCount) { // A few decoders change the frame as they go. Those lose it.
            sensor.left = sensor.top = 0;
            sensor.frameWidth = sensor.width;
            sensor.frameHeight = sensor.height;
        }
        copySamples(raw, samples);
        adoptLevels(raw, sensor);
        if (marginsOf(sensor) > 0) {
            copyMargins(raw, sensor, margins);
        }
        if (raw->imgdata.rawdata.ioparams.zero_is_bad != 0 && sensor.mosaic()) {
            fillZeros(sensor, samples);
        }
        adoptColours(raw, sensor);
        adoptShot(raw->imgdata, sensor);
        adoptDerivedBalance(raw, sensor);
        std::memcpy(described, &sensor, sizeof sensor);
    });
    std::memcpy(&sensor, described, sizeof sensor);
    std::vector<std::uint16_t> kept(margins, margins + std::min(marginCount, marginsOf(sensor)));
    return {sensor, std::move(samples), std::move(kept)};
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
