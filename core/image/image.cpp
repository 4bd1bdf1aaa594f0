#include "core/image/image.h"

#include "core/image/planes.h"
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

void requireInside(const Region& region, const Image& image) {
    if (region.width < 1 || region.height < 1 || region.x < 0 || region.y < 0 ||
        region.width > image.width() - region.x || region.height > image.height() - region.y) {
        throw InvalidOption(fmt::format("the {}×{} region at ({}, {}) leaves the {}×{} image", region.width,
                                        region.height, region.x, region.y, image.width(), image.height()));
    }
}

Image Image::cropped(const Region& region, const Progress& progress) const {
    requireInside(region, *this);
    Image part(region.width, region.height, channels_, info_);
    part.info_.cropX += region.x;
    part.info_.cropY += region.y;
    forEachRow(region.height, progress, [&](int y) {
        for (int channel = 0; channel < channels_; ++channel) {
            std::copy_n(&samples_[offset(region.x, region.y + y, channel)], region.width, &part.at(0, y, channel));
        }
    });
    return part;
}

} // namespace patchlab
