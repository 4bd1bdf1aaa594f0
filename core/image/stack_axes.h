#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace patchlab {

enum class AxisKind { Time, Depth, Channel, Other };

struct StackAxis {
    AxisKind kind = AxisKind::Other;
    int size = 1;

    bool operator==(const StackAxis&) const = default;
};

/// In nanometres. Zero where it is unknown.
struct Voxel {
    double across = 0;
    double depth = 0;

    bool operator==(const Voxel&) const = default;
};

/// A page's index on each kind of axis, in the order of `AxisKind`.
using StackPlace = std::array<int, 4>;

/// What the pages of a stack mean: its axes of more than one step, the one that changes fastest first.
class StackAxes {
public:
    StackAxes() = default;
    /// Empty if the sizes do not multiply to `pageCount`.
    StackAxes(std::vector<StackAxis> axes, int pageCount);
    /// For pages in any order. If they fill no grid, `list` has one axis of pages and only `pagesAlong` knows more.
    /// Empty if two have one place.
    [[nodiscard]] static StackAxes ofPlaces(const std::vector<StackPlace>& places);

    [[nodiscard]] bool regular() const { return places_ == nullptr; }
    [[nodiscard]] const std::vector<StackAxis>& list() const { return axes_; }
    [[nodiscard]] int indexOf(int page, std::size_t axis) const { return page / strideOf(axis) % axes_[axis].size; }
    /// The page that has this index on one axis, and those of `page` on the others.
    [[nodiscard]] int pageWith(int page, std::size_t axis, int index) const {
        return page + (index - indexOf(page, axis)) * strideOf(axis);
    }
    /// The pages that differ from `page` on axes of these kinds alone, in order.
    [[nodiscard]] std::vector<int> pagesAlong(int page, std::initializer_list<AxisKind> kinds) const;

    bool operator==(const StackAxes&) const = default;

    double sliceStep = 1; ///< From one slice in depth to the next, in pixels.
    Voxel voxel;
    bool doubted = false; ///< The file's description did not fit, and the pages must not mix.

private:
    struct Places;

    [[nodiscard]] int strideOf(std::size_t axis) const;

    std::vector<StackAxis> axes_;
    std::shared_ptr<const Places> places_;
};

/// By the letters of ImageJ, OME and tifffile: T, Z and C.
[[nodiscard]] AxisKind axisKindOf(char letter);

} // namespace patchlab
