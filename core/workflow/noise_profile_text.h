#pragma once

#include "core/noise/noise_model.h"

namespace patchlab {

/// What a noise profile's file holds.
[[nodiscard]] std::string profileText(const NoiseModel& model);
[[nodiscard]] NoiseModel parseProfile(std::string_view text);

} // namespace patchlab
