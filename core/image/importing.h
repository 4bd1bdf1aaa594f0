#pragma once

#include "core/image/image.h"

#include <functional>

// What a program needs to bring samples of its own into an `Image` as the file readers do.
namespace patchlab {

inline constexpr std::uint64_t maxImagePixels = 500'000'000;
inline constexpr std::uint64_t maxImageSamples = 2'000'000'000;
inline constexpr int maxImageChannels = 512;

/// Call this with a size from outside before anything is allocated for it.
/// @throws Error naming the limit.
void requireWithinLimits(std::uint64_t width, std::uint64_t height, std::uint64_t channels);

/// The `ImageInfo::offset` for the samples that `rowOf` gives, which are to fill `image`. It is zero unless floats
/// would lose their detail.
/// @throws Error if floats would lose it with any offset.
[[nodiscard]] double offsetToKeepDetail(const Image& image,
                                        const std::function<std::vector<double>(int y, int channel)>& rowOf);

} // namespace patchlab
