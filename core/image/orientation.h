#pragma once

#include "core/image/image.h"

#include <algorithm>
#include <array>

namespace patchlab {

/// How stored pixels become the upright picture: they are mirrored first, and then transposed.
struct Orientation {
    bool mirrorsX = false;
    bool mirrorsY = false;
    bool transposes = false;

    /// The stored pixels that a region of the upright picture shows.
    [[nodiscard]] Region stored(Region region, const Image& image) const {
        region = transposes ? Region{region.y, region.x, region.height, region.width} : region;
        region.x = mirrorsX ? image.width() - region.x - region.width : region.x;
        region.y = mirrorsY ? image.height() - region.y - region.height : region.y;
        return region;
    }

    [[nodiscard]] Region uprightBounds(const Image& image) const {
        return transposes ? Region{0, 0, image.height(), image.width()} : image.bounds();
    }

    /// Where a pixel of the upright picture lies in a stored plane.
    [[nodiscard]] std::ptrdiff_t storedIndex(int x, int y, const Image& image) const {
        const Region pixel = stored({x, y, 1, 1}, image);
        return std::ptrdiff_t{pixel.y} * image.width() + pixel.x;
    }
};

/// For an EXIF orientation, 1 to 8.
[[nodiscard]] constexpr Orientation orientationOf(int exifValue) {
    constexpr std::array<Orientation, 8> orientations{{{false, false, false},
                                                       {true, false, false},
                                                       {true, true, false},
                                                       {false, true, false},
                                                       {false, false, true},
                                                       {false, true, true},
                                                       {true, true, true},
                                                       {true, false, true}}};
    return orientations.at(std::clamp(exifValue, 1, 8) - 1);
}

} // namespace patchlab
