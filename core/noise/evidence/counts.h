#pragma once

#include "core/noise/evidence/evidence.h"
#include "core/noise/levels.h"
#include "core/noise/model/channel_groups.h"

namespace patchlab {

/// Where most pixels hold no photon, no block is typical, and the photons pass for the picture. But they are white,
/// one-sided and many, and over wider cells their variance is a line in the mean. The channels are pooled, and share
/// that line. Empty unless all of this is plain. `levels` has one entry for each channel of the group.
[[nodiscard]] std::optional<Account> noiseOfFewCounts(const Image& image, ChannelGroup group,
                                                      std::span<const Levels> levels);

} // namespace patchlab
