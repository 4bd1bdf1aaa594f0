#pragma once

#include "core/noise/evidence/blocks.h"
#include "core/noise/evidence/perceptron.h"

// A frame full of stars, or of any pattern that the optics resolve, has the spectrum of correlated noise. But it is
// one-sided, or finer noise lies on it that grows with its brightness. These statistics show that.

namespace patchlab {

/// The skewness and kurtosis of ever finer differences, and how the finest follow the level beneath them.
void addShapes(std::span<const PatchAt> patches, Features& features);

/// The plain and the geometric mean of each of the energies that a scene spares.
void addSpared(std::span<const Block> blocks, Features& features);

} // namespace patchlab
