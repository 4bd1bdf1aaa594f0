#pragma once

#include "core/io/raster.h"
#include "core/io/raw/sensor.h"

namespace patchlab {

/// Lowers the white level to where the first colour fills up, and marks the samples that have. Many sensors clip below
/// the level that is stated for them, and their highlights would turn pink.
void markClipped(const Raster& samples, RawSource& source);

} // namespace patchlab
