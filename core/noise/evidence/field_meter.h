#pragma once

#include "core/noise/model/channel_groups.h"
#include "core/noise/levels.h"

namespace patchlab {

/// If white noise is plainly stronger in some places than the brightness explains, this gives the channels a field and
/// the curves that go with it. Only white noise can show that: a patch of correlated noise is just like texture.
void readField(const Image& image, ChannelGroup group, std::span<const Levels> levels,
               std::span<ChannelNoise> channels);

} // namespace patchlab
