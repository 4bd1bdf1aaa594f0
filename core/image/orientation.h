#pragma once

#include <algorithm>
#include <array>

namespace patchlab {

/// How stored pixels become the upright picture: they are mirrored first, and then transposed.
struct Orientation {
    bool mirrorsX = false;
    bool mirrorsY = false;
    bool transposes = false;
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
