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

Image Image::cropped(const Region& region, const Progress& progress) const {
    if (region.width < 1 || region.height < 1 || region.x < 0 || region.y < 0 || region.width > width_ - region.x ||
        region.height > height_ - region.y) {
        throw InvalidOption(fmt::format("the {}×{} region at ({}, {}) leaves the {}×{} image", region.width,
                                        region.height, region.x, region.y, width_, height_));
    }
    Image part;
    part.width_ = region.width;
    part.height_ = region.height;
    part.channels_ = channels_;
    part.info_ = info_;
    part.info_.cropX += region.x;
    part.info_.cropY += region.y;
    part.samples_.reserve(part.pixelCount() * channels_);
    for (int channel = 0; channel < channels_; ++channel) {
        for (int y = 0; y < region.height; ++y) {
            progress.throwIfStopped();
            const std::span row = samples().subspan(offset(region.x, region.y + y, channel), region.width);
            part.samples_.insert(part.samples_.end(), row.begin(), row.end());
        }
    }
    return part;
}

} // namespace patchlab
