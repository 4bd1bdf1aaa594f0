#pragma once

#include "core/denoise/scales.h"

namespace patchlab {

/// How many pixels around a place sway what is given back there.
inline constexpr int faintDetailReach = 48;

/// A patch filter averages away a small thing that a matched filter finds with ease. This looks for spots and streaks
/// that are plain in the noisy planes and of which `clean` has lost a part, and gives that part back by its odds.
/// `shares`, unless it is empty, scales the noise at each pixel.
void restoreFaintDetail(std::span<const Grid> noisy, std::span<Grid> clean, std::span<const PlaneNoise> noise,
                        const Progress& progress, const Grid& shares = {});

} // namespace patchlab
