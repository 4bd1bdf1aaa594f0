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
    /// The image with its mask and hot pixels filled, if the options ask for either. It is what gets denoised.
    std::optional<Image> repaired;
    Mask hotPixels;
};

/// Estimates the noise, repairs the image and learns the dictionary, as far as the options leave that open. Nothing
/// depends on a strength above zero, and only the effort of learning and of filling a mask on the method.
[[nodiscard]] DenoisePlan planDenoising(const Image& image, const DenoiseOptions& options,
                                        const Progress& progress = {});

/// The noise of the pixels that the mask leaves.
[[nodiscard]] ImageNoise noiseAroundMask(const Image& image, const DenoiseOptions& options, const Progress& progress);

/// The rest of planning, for a plan that has its noise and any neighbours.
[[nodiscard]] DenoisePlan completePlan(const Image& original, DenoisePlan plan, const DenoiseOptions& options,
                                       const Progress& progress);

/// About the share of planning's time that measuring the noise takes.
inline constexpr double measuringShare = 0.3;

/// About the share of the time that planning takes.
[[nodiscard]] double planningShare(const Image& image);

/// Denoises all of the image.
[[nodiscard]] DenoiseResult denoiseAsPlanned(const Image& image, const DenoisePlan& plan, const DenoiseOptions& options,
                                             const Progress& progress);

/// Denoises one region, tile by tile. Of the options, only the method, the strengths and the grain count.
[[nodiscard]] Image denoiseRegion(const Image& original, const Region& region, const DenoisePlan& plan,
                                  const DenoiseOptions& options, const Progress& progress = {},
                                  std::optional<int> tileSide = {});

} // namespace patchlab
