#pragma once

#include "core/noise/noise_model.h"

#include <CLI/CLI.hpp>

namespace patchlab::cli {

/// Declares --noise-region and --channels.
void declareMeasuring(CLI::App& app, std::optional<Region>& region, Channels& channels);

/// Declares --gain, --offset and --read-noise. Those that are not given are zero.
void declareCamera(CLI::App& app, std::optional<CameraNoise>& camera);

} // namespace patchlab::cli
