#pragma once

#include "core/support/progress.h"

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>

namespace patchlab {

/// Held around each call into a library that `decodeApart` also uses, whose own locks must be free when it forks.
[[nodiscard]] std::unique_lock<std::mutex> lockDecoders();

/// Runs a decoder that trusts its input in a process of its own. `decode` fills `result`, and nothing else comes back.
/// @throws Error with what `decode` threw, or for a crash or a hang; Cancelled
void decodeApart(std::span<std::uint8_t> result, const Progress& progress, const std::function<void()>& decode);

} // namespace patchlab
