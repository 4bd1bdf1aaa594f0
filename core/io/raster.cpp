#include "core/io/raster.h"

#include "core/image/planes.h"
#include "core/io/image_format.h"
#include "core/io/inks.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/sample_types.h"

#include <atomic>
#include <cmath>

namespace patchlab {
namespace {

void divideByAlpha(Image& image) {
    const double opaque = image.info().peak.value_or(1);
    const bool integers = !isFloatingPoint(image.info().sampleType);
    const auto alpha = image.plane(image.channels() - 1);
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        const auto plane = image.plane(channel);
        for (std::size_t i = 0; i < plane.size(); ++i) {
            const double value = alpha[i] > 0 ? plane[i] * opaque / alpha[i] : plane[i];
            plane[i] = static_cast<float>(integers ? std::min(std::round(value), opaque) : value);
        }
    }
}

} // namespace

Raster::Raster(std::uint64_t columns, std::uint64_t rows, std::uint64_t count, SampleType type)
    : width(static_cast<int>(columns)), height(static_cast<int>(rows)), channels(static_cast<int>(count)),
      sampleBytes(bitsOf(type) / 8), info{.sampleType = type, .rgb = count >= 3, .alpha = count == 2 || count == 4},
      stored_(type) {
    requireWithinLimits(columns, rows, count);
    if (!isFloatingPoint(type)) {
        info.peak = static_cast<float>(highestOf(type));
    }
    bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(rowBytes() * height);
}

template <typename T>
Image Raster::convert(const Progress& progress) {
    Image image(width, height, channels, info);
    const auto valueAt = [&](int x, int y, int channel) {
        const auto value =
            static_cast<double>(reinterpret_cast<const T*>(row(y))[std::size_t{1} * x * channels + channel]);
        return info.invertedFrom && channel < image.pictureChannels() ? *info.invertedFrom - value : value;
    };
    constexpr bool wide = std::numeric_limits<T>::digits > std::numeric_limits<float>::digits;
    if (wide && !premultiplied && !inks) {
        image.info().offset = offsetToKeepDetail(image, [&](int y, int channel) {
            std::vector<double> values(width);
            for (int x = 0; x < width; ++x) {
                values[x] = valueAt(x, y, channel);
            }
            return values;
        });
    }
    std::atomic<bool> rounded = false;
    forEachRow(height, progress, [&](int y) {
        for (int channel = 0; channel < channels; ++channel) {
            const double offset = channel < image.pictureChannels() ? image.info().offset : 0;
            float* target = &image.at(0, y, channel);
            for (int x = 0; x < width; ++x) {
                const double value = valueAt(x, y, channel) - offset;
                target[x] = static_cast<float>(value);
                if (wide && !rounded && std::abs(target[x] - value) > 0) {
                    rounded = true;
                }
            }
        }
    });
    if (rounded && stored_ == info.sampleType) {
        metadata.lostOnReading.emplace_back("The samples were held as 32-bit floats, which keep about seven digits.");
    }
    return image;
}

Image Raster::toImage(const Progress& progress) {
    Image image = withSampleType(stored_, [&]<typename T>(T) { return convert<T>(progress); });
    if (premultiplied && info.alpha) {
        divideByAlpha(image);
    }
    if (inks) {
        image = inksToRgb(image, metadata, progress.silent());
    }
    dropEmbeddedPictures(metadata);
    image.info().metadata = std::make_shared<FileMetadata>(std::move(metadata));
    progress.report(1);
    return image;
}

} // namespace patchlab
