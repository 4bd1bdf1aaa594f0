#pragma once

#include "core/io/metadata/file_metadata.h"
#include "core/io/raw/sensor.h"

namespace patchlab::testing {

/// One channel, as the samples of a 12-bit camera with red at the top left and the colours of sRGB.
inline Image asRaw(Image mosaic) {
    Sensor sensor{.width = mosaic.width(),
                  .height = mosaic.height(),
                  .colourNames = {"RGBG"},
                  .white = 4095,
                  .fromXyz = {{{3.24, -1.54, -0.50}, {-0.97, 1.88, 0.04}, {0.06, -0.20, 1.06}}},
                  .neutral = {1, 1, 1},
                  .make = {"Test"},
                  .model = {"Camera"}};
    for (int y = 0; y < Sensor::cellSide; ++y) {
        for (int x = 0; x < Sensor::cellSide; ++x) {
            sensor.pattern[y][x] = static_cast<std::uint8_t>(y % 2 + x % 2);
        }
    }
    FileMetadata metadata;
    metadata.raw = std::make_shared<RawSource>(RawSource{sensor});
    mosaic.info() = {
        .sampleType = SampleType::UInt16, .peak = 4095, .metadata = std::make_shared<FileMetadata>(metadata)};
    return mosaic;
}

} // namespace patchlab::testing
