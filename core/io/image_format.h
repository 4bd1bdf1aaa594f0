#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace patchlab {

enum class ImageFormat { Png, Jpeg, Tiff, Bmp, Pnm, WebP };

inline constexpr std::uint64_t maxImagePixels = 500'000'000;
inline constexpr std::uint64_t maxImageSamples = 2'000'000'000;
inline constexpr int maxImageChannels = 512;
inline constexpr int maxImagePages = 65'535;

inline constexpr const char* cameraRawCause = "it is a camera RAW file; develop it to a 16-bit TIFF first";

/// The format that the first bytes announce.
/// @throws Error naming the cause if it is none that can be read.
[[nodiscard]] ImageFormat detectImageFormat(const std::filesystem::path& path);

[[nodiscard]] std::optional<ImageFormat> formatOfExtension(const std::filesystem::path& path);

/// Call this with the numbers in a header before anything is allocated for them.
/// @throws Error naming the limit.
void requireWithinLimits(std::uint64_t width, std::uint64_t height, std::uint64_t channels);

} // namespace patchlab
