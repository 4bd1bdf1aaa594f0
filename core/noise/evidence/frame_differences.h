#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/subject.h"

namespace patchlab {

/// Where a scene is still, the difference of two frames is noise alone, however fine its texture; elsewhere it is
/// more. So the quiet differences bound the noise. But no optics draw white
/// noise, so a plain surplus at the finest frequencies is noise that stays from frame to frame.
/// `subject` is that of `frames`, and `next` holds each frame's successor.
[[nodiscard]] std::vector<Scaling> readDifferences(const NoiseModel& model, const NoiseSubject& subject,
                                                   const Image& frames, const Image& next);

/// The fine energy in the quiet parts of a region of a frame, or of its difference from another, in the units of a
/// model that has noise. Frames with the same noise have the same.
[[nodiscard]] double quietVariance(const NoiseModel& model, const NoiseSubject& subject, Region region,
                                   const Image& frame, const Image* other = nullptr);

/// Where the scene changes too much for differences to tell, the plainest frame bounds the noise that texture raised.
/// `variances` are those of some frames, in rising order.
[[nodiscard]] std::vector<Scaling> readPlainestFrame(const NoiseModel& model, std::span<const double> variances);

/// Where a `quietVariance` is read, in one of so many blocks below each other. Its corners keep a mosaic's cells in
/// step.
[[nodiscard]] Region middleOf(const Image& image, int block = 0, int blocks = 1);

/// By more than chance and the scene make two readings of one variance differ.
[[nodiscard]] bool differPlainly(double one, double other);

} // namespace patchlab
