#pragma once

#include "core/denoise/tails.h"

namespace patchlab {

/// How far a result is to be moved towards a Gaussian blur of the noisy plane.
struct Smoothing {
    float width = 0; ///< The blur's deviation, in pixels.
    float share = 0;
};

/// Denoises the first plane of a window.
using WindowFilter = std::function<Grid(const Grid& noisy)>;

/// Where the signal is weak, a patch filter flattens faint texture and draws edges that are not there, and a blur does
/// better. This hides some pixels and sees which mix of the two predicts them best, which needs no noise model (after
/// Noise2Self, Batson and Royer 2019). Where no wide blur is in question, the filter is never called.
[[nodiscard]] Smoothing smoothingFor(std::span<const StableRegion> windows, const Spectrum& spectrum, Tails tails,
                                     const WindowFilter& filter, const Progress& progress);

/// Where the blur would change much beside the noise, something plain is there, and stays.
/// `field`, unless it is empty, scales the strength at each pixel.
void smooth(const Grid& noisy, const Smoothing& smoothing, const PlaneNoise& noise, const Grid& field, Grid& clean);
[[nodiscard]] int reachOf(const Smoothing& smoothing);

} // namespace patchlab
