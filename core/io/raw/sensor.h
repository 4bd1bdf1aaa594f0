#pragma once

#include "core/io/metadata/tiff_directory.h"

#include <algorithm>
#include <array>
#include <optional>

namespace patchlab {

/// What LibRaw says of a file. It holds no pointers, so that it can come from another process.
struct Sensor {
    static constexpr int cellSide = 48; ///< All patterns of colours and of black levels repeat after it.
    template <typename Value>
    using Cell = std::array<std::array<Value, cellSide>, cellSide>;
    using Text = std::array<char, 128>;

    int width = 0; ///< Of the active area.
    int height = 0;
    int left = 0; ///< Where that lies in the whole frame.
    int top = 0;
    int frameWidth = 0;
    int frameHeight = 0;
    std::array<int, 4> crop{}; ///< The maker's, as x, y, width and height in the active area. Zeros if there is none.
    int channels = 1;
    int colours = 3; ///< With one channel and more colours than one, it is a mosaic.
    std::array<char, 5> colourNames{};
    Cell<std::uint8_t> pattern{};
    std::array<Cell<float>, 4> blacks{}; ///< For each channel.
    int white = 0;
    std::array<std::array<double, 3>, 4> fromXyz{};
    std::array<double, 4> neutral{};
    int orientation = 1;
    double pixelAspect = 1;
    Text make{};
    Text model{};
    Text lens{};
    Text taken{};
    double iso = 0;
    double seconds = 0;
    double aperture = 0;
    double focalLength = 0;
    bool located = false;
    Text owner{};
    Text serial{};
    Text lensSerial{};
    int frames = 1;
    bool knownColours = true; ///< Otherwise the matrix is that of sRGB.
    bool knownBalance = true; ///< Otherwise it is estimated from the picture.

    [[nodiscard]] bool mosaic() const { return channels == 1 && colours > 1; }
    /// How many samples of the frame lie outside the active area, in the rows above this one.
    [[nodiscard]] std::size_t marginsAbove(int row) const {
        return std::size_t{1} * row * frameWidth - std::size_t{1} * std::clamp(row - top, 0, height) * width;
    }
};

/// The first of a DNG file's tags for corrections that an editor is to apply.
inline constexpr int firstOpcodeList = 51008;

/// What it takes to save a RAW file's samples again, or to develop them.
struct RawSource {
    Sensor sensor;
    /// The samples around the active area, row by row, if there is one channel. Some editors measure black there.
    std::vector<std::uint16_t> margins;
    /// Of a DNG file, as top, left, bottom and right. LibRaw may read less of it, but its other tags refer to this.
    std::optional<std::array<int, 4>> activeArea;
    std::vector<bool> clipped; ///< For each sample, by pixel and then by channel.
    TiffDirectory colourTags;  ///< Of a DNG file: its own calibration.
    TiffDirectory frameTags;   ///< Of a DNG file: its corrections and crop, which hold for the whole picture only.
};

/// The number of rows and of columns after which a cell's values repeat.
template <typename Value>
[[nodiscard]] std::array<int, 2> periodsOf(const Sensor::Cell<Value>& cell) {
    const auto repeats = [&](int down, int across) {
        for (int i = 0; i < Sensor::cellSide * Sensor::cellSide; ++i) {
            const int y = i / Sensor::cellSide;
            const int x = i % Sensor::cellSide;
            if (cell[y][x] != cell[y % down][x % across]) {
                return false;
            }
        }
        return true;
    };
    std::array periods{1, 1};
    while (!repeats(periods[0], Sensor::cellSide)) {
        ++periods[0];
    }
    while (!repeats(Sensor::cellSide, periods[1])) {
        ++periods[1];
    }
    return periods;
}

} // namespace patchlab
