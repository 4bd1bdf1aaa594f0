#pragma once

#include "core/io/raster.h"
#include "core/io/raw/sensor.h"

namespace patchlab {

/// Fills the raster's metadata with what a catalogue needs, and says what is guessed or lost. `first`, the file's
/// first TIFF directory, may be empty; what it lacks is taken from LibRaw.
void describeShot(std::string_view file, TiffDirectory first, const Sensor& sensor, Raster& raster);

} // namespace patchlab
