#pragma once

#include "core/workflow/presets.h"

namespace patchlab {

/// Learns on each picture in turn, and gives `row` that dictionary's ‖Y − ΨX‖/‖Y‖ on every picture, with the recipe's S
/// atoms a patch. A last row is the DCT's. Atoms are flat and grey, and their number is fixed, so that all rows
/// compare.
/// @throws InvalidOption, Error for a constant picture, Cancelled
void measureTransfer(std::span<const Image> pictures, Recipe recipe,
                     const std::function<void(const std::vector<double>&)>& row, const Progress& progress = {});

} // namespace patchlab
