#pragma once

#include <string>
#include <vector>

namespace patchlab {

enum class AxisKind { Time, Depth, Channel, Other };

struct StackAxis {
    AxisKind kind = AxisKind::Other;
    int size = 1;

    bool operator==(const StackAxis&) const = default;
};

/// What the pages of a stack mean: its axes of more than one step, the one that changes fastest first.
class StackAxes {
public:
    StackAxes() = default;
    /// Empty if the sizes do not multiply to `pageCount`.
    StackAxes(std::vector<StackAxis> axes, int pageCount);

    [[nodiscard]] const std::vector<StackAxis>& list() const { return axes_; }
    [[nodiscard]] int indexOf(int page, std::size_t axis) const { return page / strideOf(axis) % axes_[axis].size; }
    /// The page that has this index on one axis, and those of `page` on the others.
    [[nodiscard]] int pageWith(int page, std::size_t axis, int index) const {
        return page + (index - indexOf(page, axis)) * strideOf(axis);
    }
    /// The pages that differ from `page` on axes of these kinds alone, in order.
    [[nodiscard]] std::vector<int> pagesAlong(int page, std::initializer_list<AxisKind> kinds) const;

    bool operator==(const StackAxes&) const = default;

private:
    [[nodiscard]] int strideOf(std::size_t axis) const;

    std::vector<StackAxis> axes_;
};

/// By the letters of ImageJ, OME and tifffile: T, Z and C.
[[nodiscard]] AxisKind axisKindOf(char letter);

} // namespace patchlab
