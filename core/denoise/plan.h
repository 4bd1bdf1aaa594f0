#pragma once

#include "core/denoise/image_noise.h"

namespace patchlab {

/// What is decided once for a whole image, so that its regions can be denoised apart and still agree.
struct DenoisePlan {
    ImageNoise noise;
    Dictionary dictionary;
    std::string notice; ///< Why the image will be left as it is, if it will.
    /// The frames before and those after the image, the nearest first, if it is one of a stack.
    std::array<std::vector<Image>, 2> neighbours;
};

/// Estimates the noise and learns the dictionary, unless the options give them. Neither depends on the method or on a
/// strength above zero.
[[nodiscard]] DenoisePlan planDenoising(const Image& image, const DenoiseOptions& options,
                                        const Progress& progress = {});

[[nodiscard]] DenoisePlan planWithNoise(const Image& image, ImageNoise noise, const DenoiseOptions& options,
                                        const Progress& progress);

/// About the share of the time that planning takes.
[[nodiscard]] double planningShare(const Image& image);

/// Denoises all of the image.
[[nodiscard]] DenoiseResult denoiseAsPlanned(const Image& image, const DenoisePlan& plan, const DenoiseOptions& options,
                                             const Progress& progress);

/// Bounds the memory that denoising takes beside the image and the result.
inline constexpr int defaultTileSide = 2048;

/// Denoises one region, tile by tile. Of the options, only the method, the strengths and the grain count.
[[nodiscard]] Image denoiseRegion(const Image& image, const Region& region, const DenoisePlan& plan,
                                  const DenoiseOptions& options, const Progress& progress = {},
                                  int tileSide = defaultTileSide);

} // namespace patchlab
