#include "core/io/raster.h"

#include "core/io/image_format.h"
#include "core/io/metadata/embedded_pictures.h"
#include "core/io/sample_types.h"

namespace patchlab {
namespace {

/// The share of the samples that stand out from both neighbours, as noise does, by too little for a float to show.
double blurredShare(std::span<const double> values, double offset) {
    constexpr double floatSteps = 4;
    constexpr double roundOff = 1e-14; // Of a computation in doubles, which is no detail.
    double count = 0;
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        const double rise = values[i] - values[i - 1];
        const double shifted = values[i] - offset;
        const bool detail = rise * (values[i] - values[i + 1]) > 0 && std::abs(rise) > roundOff * std::abs(values[i]);
        const bool coarse = std::abs(rise) < floatSteps * std::numeric_limits<float>::epsilon() * std::abs(shifted);
        count += detail && coarse && static_cast<float>(shifted) != shifted ? 1 : 0;
    }
    return count / static_cast<double>(std::max<std::size_t>(values.size(), 1));
}

/// Zero, or the median if floats need it. That is rounded to a float, so that a border of zeros stays exact.
double offsetFor(std::vector<double> values) {
    constexpr double noticeable = 0.02;
    constexpr double intolerable = 0.1;
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    const double plain = blurredShare(values, 0);
    if (plain < noticeable) {
        return 0;
    }
    std::vector<double> ranked = values;
    std::ranges::nth_element(ranked, ranked.begin() + std::ssize(ranked) / 2);
    const double offset = static_cast<float>(ranked[ranked.size() / 2]);
    const double shifted = blurredShare(values, offset);
    if (!std::isfinite(offset) || std::min(plain, shifted) > intolerable) {
        throw Error("its detail is too fine for its range: denoising has the precision of 32-bit floats, about seven "
                    "digits; subtract the background first");
    }
    return shifted < plain ? offset : 0;
}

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

Image inksToRgb(const Image& inks) {
    Image image(inks.width(), inks.height(), inks.info().alpha ? 4 : 3, inks.info());
    const double full = *inks.info().peak;
    for (int channel = 0; channel < 3; ++channel) {
        std::ranges::transform(
            inks.plane(channel), inks.plane(3), image.plane(channel).begin(),
            [&](float ink, float key) { return static_cast<float>(std::round((full - ink) * (full - key) / full)); });
    }
    if (inks.info().alpha) {
        std::ranges::copy(inks.plane(inks.channels() - 1), image.plane(3).begin());
    }
    return image;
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
        return invertedFrom && channel < image.pictureChannels() ? *invertedFrom - value : value;
    };
    constexpr bool wide = std::numeric_limits<T>::digits > std::numeric_limits<float>::digits;
    if (wide && !premultiplied && !inks) {
        constexpr int rowsSampled = 64;
        std::vector<double> values;
        for (int y = 0; y < height; y += 1 + height / rowsSampled) {
            for (int x = 0; x < width; ++x) {
                values.push_back(valueAt(x, y, y % image.pictureChannels()));
            }
        }
        image.info().offset = offsetFor(std::move(values));
    }
    bool rounded = false;
    for (int y = 0; y < height; ++y) {
        progress.throwIfStopped();
        for (int channel = 0; channel < channels; ++channel) {
            const double offset = channel < image.pictureChannels() ? image.info().offset : 0;
            float* target = &image.at(0, y, channel);
            for (int x = 0; x < width; ++x) {
                const double value = valueAt(x, y, channel) - offset;
                target[x] = static_cast<float>(value);
                rounded = rounded || (wide && std::abs(target[x] - value) > 0);
            }
        }
    }
    if (rounded && stored_ == info.sampleType) {
        metadata.lostOnReading.emplace_back("The samples were held as 32-bit floats, which keep about seven digits.");
    }
    return image;
}

Image Raster::toImage(const Progress& progress) {
    if (inks) {
        info.iccProfile.clear();
        metadata.lostOnReading.emplace_back("CMYK was converted to RGB without a colour profile.");
    }
    Image image = withSampleType(stored_, [&]<typename T>(T) { return convert<T>(progress); });
    if (premultiplied && info.alpha) {
        divideByAlpha(image);
    }
    dropEmbeddedPictures(metadata);
    image.info().metadata = std::make_shared<FileMetadata>(std::move(metadata));
    progress.report(1);
    return inks ? inksToRgb(image) : std::move(image);
}

} // namespace patchlab
