#pragma once

#include "core/noise/noise_model.h"

namespace patchlab {

/// Measures the noise in each stabilised plane of `channels`, whose curves are set, on some regions of the image.
[[nodiscard]] std::vector<NoiseSpectrum> fitSpectra(const Image& image, std::span<const Region> regions,
                                                    const ChannelNoise& channels);

} // namespace patchlab
