#pragma once

#include "core/denoise/denoise.h"
#include "core/kernels/grid.h"
#include "core/noise/model/channel_groups.h"
#include "core/noise/subject.h"

namespace patchlab {

class Stabiliser;

/// The noise of one image.
struct ImageNoise {
    NoiseSubject subject;
    NoiseModel model;
    double sigma = 0;            ///< The overall deviation, in the image's own units.
    std::vector<double> weights; ///< If given, one deviation for each channel, which stabilises in place of its curve.

    /// Those that have noise to remove. Of a grey picture that is stored as colour, one channel stands for all three.
    [[nodiscard]] std::vector<ChannelGroup> groups() const;
    [[nodiscard]] Stabiliser stabiliser(ChannelGroup group) const;
    /// The factor on the group's noise at each pixel of a region of the picture. Empty if the noise is even.
    [[nodiscard]] Grid fieldIn(ChannelGroup group, const Region& region, const Region& picture) const;
};

/// Whether the noise is left for the meters to find.
[[nodiscard]] inline bool isMeasured(const DenoiseOptions& options) {
    return !options.sigma && !options.camera && !options.noiseProfile && options.noiseMap.empty();
}

/// The noise as the options tell it, or else as it is measured, with the help of the `next` frame if there is one.
/// @throws Error if a profile, a region or the choice of channels does not suit the image.
[[nodiscard]] ImageNoise noiseOf(const Image& image, const DenoiseOptions& options, const Progress& progress = {},
                                 const Image* next = nullptr);

/// With a model that is known to suit the image.
[[nodiscard]] ImageNoise noiseWith(const Image& image, NoiseModel model, const Progress& progress);

} // namespace patchlab
