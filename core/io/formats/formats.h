#pragma once

#include "core/io/atomic_file.h"
#include "core/io/image_file.h"

#include <filesystem>
#include <string>
#include <string_view>

// The formats with a single page. Their errors state the cause, and leave naming the file to the caller.

namespace patchlab {

/// Compressed files are read whole, as their metadata may lie anywhere.
inline constexpr std::size_t maxCompressedFileBytes = 4'000'000'000;

[[nodiscard]] Image readPng(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Image readJpeg(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Image readBmp(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Image readPnm(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Image readWebP(const std::filesystem::path& path, const Progress& progress);

[[nodiscard]] std::string encodePng(const Image& image, Warnings& warnings, const Progress& progress);
[[nodiscard]] std::string encodeJpeg(const Image& image, int quality, Warnings& warnings, const Progress& progress);
[[nodiscard]] std::string encodeBmp(const Image& image, Warnings& warnings, const Progress& progress);
/// `extension` picks bits, grey, colour or floats.
void writePnm(const Image& image, std::string_view extension, AtomicFile& file, Warnings& warnings,
              const Progress& progress);

} // namespace patchlab
