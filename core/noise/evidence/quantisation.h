#pragma once

#include "core/noise/evidence/blocks.h"
#include "core/noise/model/noise_sum.h"

#include <opencv2/core.hpp>

// What a JPEG's own tables say of its errors, after Foi, Katkovnik and Egiazarian 2007.

namespace patchlab {

/// The errors of the quantisation. Empty if the steps are fine, or the samples are no longer those that the file held.
[[nodiscard]] std::optional<EvenErrors> readQuantisation(const Image& image);

/// For each frequency of a block's brightness, how far the truth may lie from what such a file stored, given the noise
/// that survived.
[[nodiscard]] BlockMatrix quantisationBounds(const Image& image, const NoiseModel& model);

/// The file's blocks that a region touches, as far as they are in the image.
[[nodiscard]] Region blocksAround(const Region& region, const Image& image);

/// Moves each whole block of `result`, which covers such a region of `stored`, back within the bounds.
void keepWithin(const BlockMatrix& bounds, const Image& stored, const Region& region, Image& result,
                const Progress& progress);

} // namespace patchlab
