#pragma once

#include "core/image/image.h"

namespace patchlab {

/// Which pixels of an image are missing. Copies share their flags, so a mask is cheap to pass and to keep for undoing.
class Mask {
public:
    /// Has no size, and suits any image.
    Mask() = default;
    /// One flag for each pixel, row by row: not zero where it is missing.
    /// @throws InvalidOption if there are not as many flags as pixels.
    Mask(int width, int height, std::vector<std::uint8_t> flags);
    /// A mask for each page of a stack. Their flags follow each other.
    /// @throws InvalidOption if they differ in size.
    [[nodiscard]] static Mask ofPages(std::span<const Mask> pages);

    /// A mask of one page serves every page.
    /// @throws Error if it has several, and not as many as the stack.
    [[nodiscard]] Mask forPage(int page, int pageCount) const;

    [[nodiscard]] bool hasPages() const { return flags().size() > std::size_t{1} * width_ * height_; }
    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::size_t missingCount() const { return missingCount_; }
    [[nodiscard]] bool any() const { return missingCount_ > 0; }
    /// 255 where a pixel is missing, and else 0.
    [[nodiscard]] std::span<const std::uint8_t> flags() const {
        return flags_ ? std::span(*flags_) : std::span<const std::uint8_t>();
    }

    bool operator==(const Mask& other) const;

private:
    int width_ = 0;
    int height_ = 0;
    std::size_t missingCount_ = 0;
    std::shared_ptr<const std::vector<std::uint8_t>> flags_;
};

/// The mask for `image` that a picture shows, in which white, or the only value beside black, means missing. An
/// upright picture suits a turned image.
/// @throws Error if it has another size, or covers everything.
[[nodiscard]] Mask maskFrom(const Image& picture, const Image& image);

/// An 8-bit picture of the mask, turned like `image`.
[[nodiscard]] Image pictureOf(const Mask& mask, const Image& image);

} // namespace patchlab
