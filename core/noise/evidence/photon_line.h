#pragma once

#include "core/noise/levels.h"
#include "core/noise/noise_model.h"

namespace patchlab {

struct PhotonLine {
    std::vector<NoisePoint> curve; ///< Empty if there is too little to measure.
    bool plain = false;            ///< At every brightness there was white noise on this line, and nothing else.
};

/// A variance that is linear in the value, for white noise in a grey picture. Patches that are cut in step with a
/// mosaic, Bayer or X-Trans, hold its colours, their aliases and any slope in a few principal axes. The others hold
/// noise.
[[nodiscard]] PhotonLine photonLineOf(const Image& image, const Levels& levels);

} // namespace patchlab
