#pragma once

#include "core/image/mask.h"

#include <opencv2/core.hpp>

// A pixel has no data if it is NaN or huge, has the file's no-data value, or is fully transparent. A mask becomes NaN.

namespace patchlab {

/// Beyond this, a value marks a pixel without data, as NaN does. Maps and models use such values.
inline constexpr float largestMeasurement = 1e35F;

/// The one test for that, for the pixels of one channel.
class DataTest {
public:
    DataTest(const Image& image, int channel)
        : values_(image.plane(channel)),
          noData_(static_cast<float>(image.info().noData.value_or(NAN) - image.info().offset)),
          opacity_(image.info().alpha ? image.plane(image.channels() - 1) : std::span<const float>()) {}

    [[nodiscard]] bool operator()(std::size_t pixel) const {
        return std::abs(values_[pixel]) <= largestMeasurement && values_[pixel] != noData_ &&
               (opacity_.empty() || opacity_[pixel] > 0);
    }

private:
    std::span<const float> values_;
    float noData_;
    std::span<const float> opacity_;
};

/// Much quicker than finding the gaps, and false for most pictures.
[[nodiscard]] bool mayHaveGaps(const Image& image, int channel, const Region& region);

/// 255 where the channel has no data.
[[nodiscard]] cv::Mat1b gapsOf(const Image& image, int channel, const Region& region);
/// The same where any channel has none.
[[nodiscard]] cv::Mat1b gapsOf(const Image& image, const Region& region);

/// A view that shares the flags.
[[nodiscard]] cv::Mat1b asMat(const Mask& mask);
[[nodiscard]] Mask toMask(const cv::Mat1b& flags);

/// @throws Error if the mask has another size, or covers everything.
void requireSuitable(const Mask& mask, const Image& image);

/// Continues the other pixels smoothly into the gaps, however wide. If there are none, the gaps become zero.
void fillGaps(cv::Mat1f plane, const cv::Mat1b& gaps);

/// Lets the rim of each gap mirror what lies outside, so that patches there hold detail and noise like any others.
void mirrorIntoGaps(cv::Mat1f plane, const cv::Mat1b& gaps);

/// The mean of each 2×2 cell's pixels that are no gaps, and 255 in `gaps` where it has none.
[[nodiscard]] cv::Mat1f halvedAround(const cv::Mat1f& plane, cv::Mat1b& gaps);

} // namespace patchlab
