#pragma once

#include "core/io/metadata/tiff_directory.h"

// A crop's pixels are counted from its own corner, so whatever ties pixels to the world must move with it.

namespace patchlab {

/// GeoTIFF's tie points, transformation and rational polynomials.
void cropGeoTags(TiffDirectory& tags, int left, int top);

/// FITS's reference pixels, IRAF's offsets and the mosaic's pattern. So many columns and stored rows were cut away.
void cropFitsCards(std::vector<std::string>& cards, int columns, int rows);

} // namespace patchlab
