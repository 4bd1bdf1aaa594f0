#include "core/image/stack_axes.h"

#include <algorithm>

namespace patchlab {

StackAxes::StackAxes(std::vector<StackAxis> axes, int pageCount) {
    double pages = 1;
    for (const StackAxis& axis : axes) {
        pages *= std::max(0, axis.size);
    }
    if (pages == pageCount) {
        std::erase_if(axes, [](const StackAxis& axis) { return axis.size == 1; });
        axes_ = std::move(axes);
    }
}

int StackAxes::strideOf(std::size_t axis) const {
    return axis == 0 ? 1 : axes_[axis - 1].size * strideOf(axis - 1);
}

std::vector<int> StackAxes::pagesAlong(int page, std::initializer_list<AxisKind> kinds) const {
    std::vector<int> pages{page};
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        if (std::ranges::count(kinds, axes_[axis].kind) > 0) {
            std::vector<int> more;
            for (int index = 0; index < axes_[axis].size; ++index) {
                std::ranges::transform(pages, std::back_inserter(more),
                                       [&](int one) { return pageWith(one, axis, index); });
            }
            pages = std::move(more);
        }
    }
    return pages;
}

AxisKind axisKindOf(char letter) {
    constexpr std::string_view letters = "TZC";
    return static_cast<AxisKind>(std::min(letters.find(letter), letters.size()));
}

} // namespace patchlab
