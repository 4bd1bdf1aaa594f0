#pragma once

#include "core/denoise/denoise.h"
#include "core/pipeline/frames.h"

namespace patchlab {

/// Where a page lies among `bandsAsChannels`.
struct BandPlace {
    int page = 0;
    int band = 0;
};

/// The frames with their axis of channels inside each page, if that axis may be a spectrum. Reading a page throws an
/// `Error` if its bands are not alike.
[[nodiscard]] std::optional<Frames> bandsAsChannels(const Frames& frames, const DenoiseOptions& options);
[[nodiscard]] BandPlace bandPlaceOf(const Frames& frames, int page);

[[nodiscard]] Findings findingsOfBand(Findings all, int band, const Image& page);
/// In the units of `page`, which the band came from.
[[nodiscard]] DenoiseResult resultOfBand(const DenoiseResult& all, int band, const Image& page, const Region& region);

} // namespace patchlab
