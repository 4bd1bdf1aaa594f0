#pragma once

#include "core/denoise/image_noise.h"
#include "core/denoise/method_table.h"
#include "core/image/patch_source.h"
#include "core/learning/learning.h"

namespace patchlab {

/// What the denoiser learns unless it is given a dictionary.
[[nodiscard]] LearningOptions denoisingLearningOptions(const Training& training = {});

/// The dictionary that `dct` stands for when denoising.
[[nodiscard]] Dictionary denoisingDct(const Training& training = {});

/// The patches that stand out from the noise; `noise` has one entry for each image. If that has been `removed`
/// from them, they are the patches that would stand out with it.
[[nodiscard]] PatchSource noisyPatches(std::span<const Image> images, std::span<const ImageNoise> noise, int patchSize,
                                       const LearningOptions& options, bool removed = false);

/// Learns from those. Behaves like `learnDictionary` otherwise.
[[nodiscard]] Iterate learnFromNoisy(std::span<const Image> images, std::span<const ImageNoise> noise,
                                     const LearningOptions& options, const IterationObserver& observer = {},
                                     const Progress& progress = {});

} // namespace patchlab
