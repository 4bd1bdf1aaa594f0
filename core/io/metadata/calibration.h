#pragma once

#include "core/io/image_file.h"

// What ImageJ and GDAL say about the meaning of the stored values.

namespace patchlab {

/// The samples have become (value − `offset`) × `scale`. What is linear in them follows, and the rest is dropped.
void rescaleCalibration(Image& image, double offset, double scale, Warnings& warnings);

/// ImageJ applies no calibration to floats.
void warnOfIdleCalibration(const Image& image, Warnings& warnings);

/// For samples that have another meaning than the file's.
void dropCalibration(Image& image);

} // namespace patchlab
