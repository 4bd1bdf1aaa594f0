#include "core/blur/psf.h"

#include "core/blur/kernels.h"
#include "core/image/orientation.h"
#include "core/image/planes.h"
#include "core/support/validation.h"

#include <numeric>
#include <tuple>

namespace patchlab {

Psf::Psf(int width, int height, int depth, int channels, std::vector<float> values)
    : width_(width), height_(height), depth_(depth), channels_(channels) {
    for (const int side : {width, height, depth}) {
        requireInRange("each side of a blur", side, 1, largestSide);
    }
    const std::size_t count = std::size_t{1} * width * height * depth;
    if (count % 2 == 0 || channels < 1 || values.size() != count * channels) {
        throw InvalidOption("a blur must have odd sides, and a value for each place and channel");
    }
    for (int channel = 0; channel < channels; ++channel) {
        const std::span own = std::span(values).subspan(channel * count, count);
        const double sum = std::accumulate(own.begin(), own.end(), 0.0);
        if (!std::isnormal(sum) || std::ranges::min(own) < 0) {
            throw InvalidOption("a blur's values must be finite, not negative, and not all zero");
        }
        // One that is scaled already keeps its bits, so that a copy is equal.
        if (constexpr double rounding = 1e-6; std::abs(sum - 1) > rounding) {
            std::ranges::for_each(own, [sum](float& value) { value = static_cast<float>(value / sum); });
        }
    }
    values_ = std::make_shared<const std::vector<float>>(std::move(values));
}

Psf Psf::forChannels(int first, int count) const {
    if (channels_ <= 1) {
        return *this;
    }
    const std::size_t each = values().size() / channels_;
    const std::span part = values().subspan(first * each, count * each);
    return {width_, height_, depth_, count, {part.begin(), part.end()}};
}

Image Psf::slice(int z) const {
    Image picture(width_, height_, channels_, {.rgb = channels_ == 3});
    for (int channel = 0; channel < channels_; ++channel) {
        asMat(*this, channel).rowRange(z * height_, (z + 1) * height_).copyTo(asMat(picture, channel));
    }
    return picture;
}

double Psf::deviation() const {
    cv::Vec4d moments;
    for (int pixel = 0; pixel < width_ * height_; ++pixel) {
        const auto [y, x] = std::div(pixel, width_);
        moments += cv::Vec4d(1, x, y, x * x + y * y) * values()[depth_ / 2 * width_ * height_ + pixel];
    }
    moments /= std::max(moments[0], 1e-30);
    return std::sqrt(std::max(0.0, moments[3] - moments[1] * moments[1] - moments[2] * moments[2]) / 2);
}

bool Psf::operator==(const Psf& other) const {
    return std::tie(width_, height_, depth_) == std::tie(other.width_, other.height_, other.depth_) &&
           (values_ == other.values_ || std::ranges::equal(values(), other.values()));
}

cv::Mat1f asMat(const Psf& psf, int channel) {
    const int rows = psf.depth() * psf.height();
    return cv::Mat1f(psf.channels() * rows, psf.width(), const_cast<float*>(psf.values().data()))
        .rowRange(channel * rows, (channel + 1) * rows);
}

Psf asStored(const Psf& psf, int orientation) {
    const Orientation turn = orientationOf(orientation);
    const Image like = turn.transposes ? Image(psf.height(), psf.width()) : Image(psf.width(), psf.height());
    std::vector<float> values(psf.values().size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const auto [y, x] = std::div(static_cast<int>(index % like.pixelCount()), psf.width());
        values[index - index % like.pixelCount() + turn.storedIndex(x, y, like)] = psf.values()[index];
    }
    return {like.width(), like.height(), psf.depth(), psf.channels(), std::move(values)};
}

} // namespace patchlab
