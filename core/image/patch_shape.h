#pragma once

#include "core/image/image.h"
#include "core/kernels/coding.h"

#include <optional>

namespace patchlab {

/// The pixels of a patch or atom run row by row, and each has `depth` values.
struct PatchShape {
    static constexpr int colours = 3; ///< Red, green and blue.
    static constexpr int frames = 5;  ///< Of a stack. Like three, five times a square is no square.

    int side = 8;
    int depth = 1;

    [[nodiscard]] int dimension() const { return side * side * depth; }
    [[nodiscard]] PatchAt at(const Grid& plane, int x, int y) const {
        return {plane.row(y) + x * depth, plane.stride()};
    }
    bool operator==(const PatchShape&) const = default;
};

/// Empty unless patches of an allowed size have so many values.
[[nodiscard]] std::optional<PatchShape> shapeWith(std::size_t dimension);

/// What patches of this depth are cut from: the brightness planes, or one plane with the values of each pixel side by
/// side. Those are the image's first channels, or its last one repeated.
[[nodiscard]] std::vector<Grid> planesOfDepth(const Image& image, const Region& region, int depth,
                                              const Progress& progress = {});

/// @throws Error if the image has fewer channels than colour atoms need.
void requireDepth(const Image& image, int depth);

/// Like the kernel, for any depth. One mean is removed from all of a patch's values.
void cutPatches(std::span<const PatchAt> patches, PatchShape shape, SignalBlock& block);

} // namespace patchlab
