#pragma once

#include "core/noise/noise_model.h"

#include <algorithm>
#include <span>

namespace patchlab {

/// Channels that are measured and filtered together: one alone, red, green and blue, the four sites of a mosaic, or a
/// spectrum's bands.
struct ChannelGroup {
    int first = 0;
    int count = 1;

    /// The group's part of a list with one entry for each channel.
    template <typename List>
    [[nodiscard]] auto of(List& list) const {
        return std::span(list).subspan(first, count);
    }
};

[[nodiscard]] inline std::vector<ChannelGroup> channelGroups(int channels, bool colour) {
    std::vector<ChannelGroup> groups;
    for (int first = 0; first < channels; first += groups.back().count) {
        groups.push_back({first, colour && first == 0 ? 3 : 1});
    }
    return groups;
}

[[nodiscard]] inline bool isNoisy(const ChannelNoise& noise) {
    return std::ranges::any_of(noise.curve, [](const NoisePoint& point) { return point.sigma > 0; });
}

/// The groups that have noise to remove.
[[nodiscard]] inline std::vector<ChannelGroup> noisyGroups(const NoiseModel& model) {
    std::vector<ChannelGroup> groups = model.mosaic && std::ranges::all_of(model.channels, isNoisy)
                                           ? std::vector{ChannelGroup{0, 4}}
                                           : channelGroups(static_cast<int>(model.channels.size()), model.colour);
    std::erase_if(groups, [&](ChannelGroup group) { return !std::ranges::all_of(group.of(model.channels), isNoisy); });
    return groups;
}

} // namespace patchlab
