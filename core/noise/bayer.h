#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Whether the image is one channel of an undeveloped colour mosaic: its file says so, or its green sites form a
/// chequerboard.
[[nodiscard]] bool isMosaic(const Image& image);

/// The same for the cell of 6×6 pixels of an X-Trans sensor.
[[nodiscard]] bool isXTrans(const Image& image);

/// The four sites of the 2×2 cell, row by row, as the channels of an image of half the size.
[[nodiscard]] Image splitMosaic(const Image& mosaic, const Progress& progress = {});

/// The cells that a region of the mosaic touches.
[[nodiscard]] Region cellsOf(const Region& region);

/// Writes `sites`, which covers `cellsOf(region)`, into `mosaic`, which covers `region`.
void joinMosaic(const Image& sites, const Region& region, Image& mosaic);

} // namespace patchlab
