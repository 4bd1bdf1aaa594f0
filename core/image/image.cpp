#include "core/image/image.h"

#include "core/support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace patchlab {

Image::Image(int width, int height, int channels, ImageInfo info)
    : width_(width), height_(height), channels_(channels), info_(std::move(info)) {
    if (width < 1 || height < 1 || pictureChannels() < (info_.rgb ? 3 : 1)) {
        throw InvalidOption(fmt::format("cannot make a {}×{} image with {} channels", width, height, channels));
    }
    samples_.resize(pixelCount() * channels);
}

Image Image::cropped(const Region& region) const {
    if (region.x < 0 || region.y < 0 || region.width > width_ - region.x || region.height > height_ - region.y) {
        throw InvalidOption(fmt::format("the {}×{} region at ({}, {}) leaves the {}×{} image", region.width,
                                        region.height, region.x, region.y, width_, height_));
    }
    Image part(region.width, region.height, channels_, info_);
    for (int channel = 0; channel < channels_; ++channel) {
        for (int y = 0; y < region.height; ++y) {
            std::copy_n(&samples_[offset(region.x, region.y + y, channel)], region.width, &part.at(0, y, channel));
        }
    }
    return part;
}

} // namespace patchlab
