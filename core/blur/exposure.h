#pragma once

#include "core/blur/deconvolution.h"
#include "core/denoise/development.h"
#include "core/denoise/image_noise.h"

namespace patchlab {

/// How a picture's values relate to light, and what else is decided once about undoing its blur.
struct Exposure {
    Psf psf;                                ///< In the directions in which the picture is stored.
    double white = 0;                       ///< Unless it is zero, the values are sRGB's with this peak, and not light.
    double unit = 1;                        ///< Of light: about the noise.
    double leastSigma = 0;                  ///< In the picture's own units. Even a clean picture has been rounded.
    double doubt = 0;                       ///< What the blur gets wrong, as a share of the contrast around a place.
    std::vector<std::optional<float>> tops; ///< For each channel, the level at which it was clipped, if it was.
};

[[nodiscard]] Exposure exposureOf(const Image& image, const ImageNoise& noise, const Psf& upright, bool guessed);

/// A part of a picture whose blur is to be undone. Both images cover `region` of it.
struct BlurredPart {
    const Image& noisy;
    const Image& denoised; ///< With all that the noise model and the other frames could do.
    Region region;
    Region picture;
    ChannelGroup group;
    const ImageNoise& noise;
    const ColourFilters& filters;
    double noiseLeft = 1; ///< The share of the noise that is left to fear, given the other frames.
    double strength = 1;
};

/// In the picture's own units, with the group's channels as the slices.
struct Deblurred {
    Stack scene;
    Stack reblurred;
};

[[nodiscard]] Deblurred deblur(const BlurredPart& part, const Exposure& exposure, const MethodSetup& setup,
                               const Progress& progress);

} // namespace patchlab
