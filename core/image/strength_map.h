#pragma once

#include "core/image/image.h"

namespace patchlab {

/// A factor from 0 to 1 on the strength of denoising, for each pixel as stored. Copies share the factors.
class StrengthMap {
public:
    /// Is 1 everywhere, and suits any image.
    StrengthMap() = default;
    /// Row by row, with 255 for 1.
    /// @throws InvalidOption if there are not as many as pixels.
    StrengthMap(int width, int height, std::vector<std::uint8_t> levels);

    [[nodiscard]] bool empty() const { return !levels_; }
    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::span<const std::uint8_t> levels() const {
        return levels_ ? std::span(*levels_) : std::span<const std::uint8_t>();
    }

    bool operator==(const StrengthMap& other) const;

private:
    int width_ = 0;
    int height_ = 0;
    std::shared_ptr<const std::vector<std::uint8_t>> levels_;
};

/// The map for `image` that a picture shows: black is 0, and white is 1. Its transparent parts count as the opposite of
/// what is painted on it. An upright picture suits a turned image.
/// @throws Error if it has another size, or values beyond black and white.
[[nodiscard]] StrengthMap strengthMapFrom(const Image& picture, const Image& image);

/// An 8-bit picture of the map, turned like `image`.
[[nodiscard]] Image pictureOf(const StrengthMap& map, const Image& image);

} // namespace patchlab
