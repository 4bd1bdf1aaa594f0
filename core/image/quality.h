#pragma once

#include "core/image/image.h"
#include "core/support/progress.h"

#include <optional>

namespace patchlab {

/// Peak signal-to-noise ratio in decibels; infinite for equal images.
///
/// `peak` defaults to the reference's, and `image` is then clipped to the reference's range. Alpha, and pixels that
/// are not finite in either image, are left out.
/// @throws Error if the sizes differ or no peak is known.
[[nodiscard]] double psnr(const Image& reference, const Image& image, std::optional<double> peak = {});

/// Structural similarity (Wang et al. 2004) in an 11×11 Gaussian window of σ = 1.5, averaged over the channels.
/// The arguments are those of `psnr`.
[[nodiscard]] double ssim(const Image& reference, const Image& image, std::optional<double> peak = {},
                          const Progress& progress = {});

} // namespace patchlab
