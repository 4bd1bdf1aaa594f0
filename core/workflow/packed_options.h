#pragma once

#include "core/denoise/denoise.h"

#include <map>

namespace patchlab {

/// Options in a form that is small enough to keep for every step of every picture. A mask takes a few bytes for each of
/// its runs, and copies share those.
struct PackedOptions {
    using Text = std::shared_ptr<const std::string>;

    PackedOptions() = default;
    /// `earlier` is packed in `earlierPacked`, and what has not changed since is not packed again.
    /// @throws InvalidOption for a dictionary or a noise map, which the window cannot set.
    explicit PackedOptions(const DenoiseOptions& options, const DenoiseOptions& earlier = {},
                           const PackedOptions& earlierPacked = {});

    /// Likewise.
    [[nodiscard]] DenoiseOptions unpacked(const DenoiseOptions& earlier = {},
                                          const PackedOptions& earlierPacked = {}) const;
    /// With the mask, the strength map and the plain area of `other`. Those hold for one picture only.
    [[nodiscard]] PackedOptions withPlacesOf(const PackedOptions& other) const;
    [[nodiscard]] PackedOptions withoutPlaces() const { return withPlacesOf({}); }

    bool operator==(const PackedOptions& other) const;

    std::map<std::string, Text, std::less<>> rows; ///< Those of the parameter table that differ from the defaults.
};

} // namespace patchlab
