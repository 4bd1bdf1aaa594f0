#pragma once

#include "core/blur/psf.h"
#include "core/blur/stack.h"
#include "core/denoise/methods.h"

namespace patchlab {

/// One channel of y = Ax + n, where A is a blur and then the loss of some pixels. All stacks have one shape.
struct BlurredPlane {
    Psf psf;
    Stack data;    ///< y, with white noise.
    Stack pilot;   ///< The same denoised, and smooth where nothing was seen.
    Stack seen;    ///< 1, or 0 in gaps and at the other sites of a mosaic.
    Stack clipped; ///< 1 where the light was at least `top`, and otherwise 0.
    float top = 0;
    float black = 0; ///< No light.
};

struct Deconvolved {
    Stack scene;     ///< x
    Stack reblurred; ///< Ax, or the pilot where a lamp or a gap leaves nothing to compare it with.
    Stack floor; ///< The scene is not darker. What was given back to it may still be, and is for the caller to raise.
};

/// Alternates a step towards the data with the denoiser at a falling level (half-quadratic splitting; Zhang et al.
/// 2021). There is one plane, or red, green and blue. `sigmas` is their noise, of the order of 1, and changes slowly.
/// What lies outside the frame is solved for too.
[[nodiscard]] std::vector<Deconvolved> deconvolve(std::vector<BlurredPlane> planes, const Stack& sigmas,
                                                  cv::Point origin, const MethodSetup& setup, const Progress& progress);

/// Pixels further from a place than this hardly sway it.
[[nodiscard]] int deconvolvingReach(const Psf& psf);

} // namespace patchlab
