#pragma once

#include "core/image/image.h"

#include <functional>

namespace patchlab {

/// Parts of a frame that begin at its multiples keep the cells of the filters, of any mosaic and of a JPEG in step.
inline constexpr int framePeriod = 384;

/// The blocks that speak for a frame which is too large to be read whole, in rows that can be joined to one picture.
/// They lie where there is data, or else around the `plain` area if that is marked.
[[nodiscard]] std::vector<std::vector<Region>> blocksToMeasure(const Region& frame, std::optional<Region> plain,
                                                               const std::function<Image(const Region&)>& read);

} // namespace patchlab
