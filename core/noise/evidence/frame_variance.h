#pragma once

#include "core/noise/subject.h"

// Whether the frames of a series have one noise.

namespace patchlab {

/// The fine energy in the quiet parts of a region of a frame, or of its difference from another, in the units of a
/// model that has noise. Frames with the same noise have the same. NaN if there is too little to go by.
[[nodiscard]] double quietVariance(const NoiseModel& model, const NoiseSubject& subject, Region region,
                                   const Image& frame, const Image* other = nullptr);

/// Where a `quietVariance` is read, in one of so many blocks below each other. Its corners keep a mosaic's cells in
/// step.
[[nodiscard]] Region middleOf(const Image& image, int block = 0, int blocks = 1);

/// By more than chance and the scene make two readings of one variance differ.
[[nodiscard]] bool differPlainly(double one, double other);

} // namespace patchlab
