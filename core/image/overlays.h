#pragma once

#include "core/image/strength_map.h"

#include <opencv2/core.hpp>

#include <string_view>

// What masks and strength maps share: each has one byte for each of an image's pixels as stored.

namespace patchlab {

/// The bytes of `picture`, in the order of the pixels of `image` that they lie over when both are upright.
/// @throws Error, which calls the picture by its `role`, if they then differ in size.
[[nodiscard]] std::vector<std::uint8_t> storedLike(const cv::Mat1b& bytes, const Image& picture, const Image& image,
                                                   std::string_view role);

/// An 8-bit picture that is turned like `image`. It is black if there are no bytes.
[[nodiscard]] Image pictureOfBytes(std::span<const std::uint8_t> bytes, const Image& image);

/// A view that shares the levels.
[[nodiscard]] cv::Mat1b asMat(const StrengthMap& map);

} // namespace patchlab
