#pragma once

#include "core/noise/noise_model.h"

#include <filesystem>

namespace patchlab {

/// Saves a noise model as JSON that a person can read. The file appears whole or not at all.
/// @throws Error naming the file and the cause.
void writeNoiseProfile(const NoiseModel& model, const std::filesystem::path& path, bool overwrite = false);

/// @throws Error naming the file and the cause.
[[nodiscard]] NoiseModel readNoiseProfile(const std::filesystem::path& path);

} // namespace patchlab
