#pragma once

#include "core/pursuit/patch_path.h"
#include "ui/views/plot.h"
#include "ui/views/tiles_view.h"

// An atom has one colour in LASSO's and OMP's plots and tiles: that of its place among those that enter the path.

namespace patchlab::ui {

/// What becomes of each inner product with the cosines.
[[nodiscard]] Plot thresholdPlot(const PatchPath& path, double threshold);
[[nodiscard]] Plot lassoPlot(const PatchPath& path);
/// Goes a little beyond `steps`.
[[nodiscard]] Plot pursuitPlot(const PatchPath& path, int steps);

/// The patch and what each fit makes of it, under that fit's name.
[[nodiscard]] std::vector<TilesView::Tile> fitTiles(const PatchPath& path,
                                                    const std::vector<std::pair<QString, PatchFit>>& fits);
/// The same for one fit from the path's dictionary, and then its first atoms.
[[nodiscard]] std::vector<TilesView::Tile> codeTiles(const PatchPath& path, const PatchFit& fit);

} // namespace patchlab::ui
