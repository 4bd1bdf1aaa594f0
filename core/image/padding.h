#pragma once

#include "core/image/mask.h"

namespace patchlab {

/// The areas of one constant value that reach the image's edge and have a clean outline. The black between single
/// photons, or noise that was cut off, ends raggedly.
struct EdgeAreas {
    Mask padding;    ///< As around a CT slice or a registered frame. It holds no data.
    Mask highlights; ///< A blown sky: nothing is brighter, and it leaves no convex picture, as a white frame would.
};

[[nodiscard]] EdgeAreas edgeAreasOf(const Image& image);

} // namespace patchlab
