#pragma once

#include "core/denoise/denoise.h"
#include "core/denoise/sides.h"
#include "core/pipeline/pictures.h"

namespace patchlab {

using Neighbours = PerSide<std::shared_ptr<const Image>>;

/// What the first stage gets.
struct PageInput {
    std::shared_ptr<const Image> image;
    Mask mask;
    Neighbours neighbours; ///< In the image's units, with gaps where their masks say so.
    double sliceStep = 1;
    Voxel voxel;
    bool volume = false; ///< The image's channels are its slices.
    int channelPage = 0; ///< Which of the pages that are a stack's channels it is.
    int channelPages = 1;
};

/// Frames help each other only if these are equal.
using FrameTraits = std::tuple<Region, int, SampleType, std::optional<float>, bool, int>;
[[nodiscard]] FrameTraits traitsOf(const Image& image);

/// In the units of `like`, whose offset may be another, and with the mask's gaps. Null if it is not alike.
[[nodiscard]] std::shared_ptr<const Image> likened(std::shared_ptr<const Image> frame, const Image& like,
                                                   const Mask& mask);

/// No frame further away in time or depth sways one.
inline constexpr int framesEachSide = 5;

/// The axes along which frames help each other. Under `Across::Pages`, whatever is no channel counts as time.
[[nodiscard]] StackAxes axesFor(const Frames& frames, Across across);

/// Up to `count` pages in a row, with `page` as near their middle as can be. The row runs in time, unless that is too
/// short for a window and depth is longer.
[[nodiscard]] std::vector<int> pagesAround(const StackAxes& axes, int page, std::ptrdiff_t count);

[[nodiscard]] PageInput inputOf(const Pictures& pictures, const StackAxes& axes, int page,
                                const DenoiseOptions& options, const Progress& progress);

/// Five frames around `page` as the channels of one image, each reduced to its brightness: what space-time atoms are
/// learned from.
/// @throws Error unless there are as many frames of one size.
[[nodiscard]] Image spaceTimeVolume(const Frames& frames, int page, const Progress& progress);

} // namespace patchlab
