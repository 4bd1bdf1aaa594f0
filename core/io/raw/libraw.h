#pragma once

#include "core/io/raster.h"
#include "core/io/raw/sensor.h"

// All calls of LibRaw. Each runs in a process of its own.

namespace patchlab {

struct Unpacked {
    Sensor sensor;
    Raster samples; ///< Of the active area, as they were stored: with the black level, and with what lies below it.
    std::vector<std::uint16_t> margins;
};

/// @throws Error naming the cause.
[[nodiscard]] Unpacked unpackRaw(std::string_view file, const Progress& progress);

/// Sixteen bits of sRGB, or of grey, as it was exposed, with the camera's white balance. It is neither turned nor
/// stretched, so it fills `picture`, which has the size of the active area.
void developRaw(std::string_view file, Raster& picture, const Progress& progress);

} // namespace patchlab
