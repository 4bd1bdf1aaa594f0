#pragma once

#include "core/denoise/denoise.h"
#include "core/pipeline/frames.h"

namespace patchlab {

/// What goes through the stages at once: a page, or all the pages that are the bands of one spectrum or the
/// slices of a volume.
struct Pictures {
    Frames frames;
    int bands = 1;
    int stride = 1;       ///< In pages, from one band to the next.
    bool volumes = false; ///< The bands are slices.

    [[nodiscard]] int pictureOf(int page) const { return page / stride / bands * stride + page % stride; }
    [[nodiscard]] int bandOf(int page) const { return page / stride % bands; }
    [[nodiscard]] int pageOf(int picture, int band) const {
        return (picture / stride * bands + band) * stride + picture % stride;
    }
    /// Of a mask for the pages. It has a page for each band, if theirs differ.
    [[nodiscard]] Mask maskOf(int picture, const Mask& mask) const;
};

/// With the axis of channels inside each picture, if that axis may be a spectrum.
[[nodiscard]] std::optional<Pictures> bandsTogether(const Frames& frames, const DenoiseOptions& options,
                                                    const Progress& progress);

/// With the axis of depth inside each picture, if a blur with depth is to be undone. Pages without a name are slices.
/// @throws Error if such a volume is too large.
[[nodiscard]] std::optional<Pictures> slicesTogether(const Frames& frames, const DenoiseOptions& options,
                                                     const Progress& progress);

[[nodiscard]] Findings findingsOfBand(Findings all, int band, const Image& page);
/// In the units of `page`, which the band came from.
[[nodiscard]] DenoiseResult resultOfBand(const DenoiseResult& all, int band, const Image& page, const Region& region);

} // namespace patchlab
