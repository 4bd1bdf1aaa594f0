#pragma once

#include "core/noise/noise_model.h"

#include <nlohmann/json_fwd.hpp>

namespace patchlab {

inline constexpr std::array<std::string_view, 3> enlargementNames{"none", "repeated", "smooth"};

/// The keys that a profile and the `noise` command share.
[[nodiscard]] nlohmann::ordered_json noiseAsJson(const NoiseModel& model);

/// Each channel's curve and spectrum, as small tables.
[[nodiscard]] std::string noiseAsText(const NoiseModel& model);

} // namespace patchlab
