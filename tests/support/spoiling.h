#pragma once

#include "core/image/image.h"

#include <functional>

namespace patchlab::fixtures {

/// Blurred Gaussian noise of deviation `sigma`, the same in each channel or else independent.
[[nodiscard]] Image withGrain(Image image, double sigma, double blur, bool grey = false);

/// Independent Gaussian noise whose deviation is `sigma(value)`.
[[nodiscard]] Image withNoiseCurve(const Image& image, const std::function<double(double)>& sigma);

/// Poisson counts with the image's values as their means, times `gain`.
[[nodiscard]] Image asPhotons(const Image& image, double gain = 1, unsigned seed = 1);

[[nodiscard]] Image throughJpeg(const Image& image, int quality);
[[nodiscard]] Image enlarged(const Image& image, double zoom);

/// The one colour at each pixel that a sensor with red at the top left sees.
[[nodiscard]] Image asMosaic(const Image& colours);
/// The same behind the filters of X-Trans, where red and blue are half as bright.
[[nodiscard]] Image asXTrans(const Image& colours);

/// What a camera makes of a scene, with photon noise of this gain on a range of 1.
[[nodiscard]] Image photographed(const Image& scene, double gain);

[[nodiscard]] Image channelOf(const Image& image, int channel);
[[nodiscard]] Image merged(std::span<const Image> channels, const ImageInfo& info);

/// Of the difference, over all channels.
[[nodiscard]] double rootMeanSquare(const Image& first, const Image& second);

} // namespace patchlab::fixtures
