#include "core/image/stack_axes.h"

#include <algorithm>
#include <map>
#include <set>

namespace patchlab {

struct StackAxes::Places {
    std::vector<StackPlace> ofPage;
    std::map<StackPlace, int> pageAt;
    std::array<std::set<int>, 4> indices; ///< Those that occur on each axis.
};

StackAxes StackAxes::ofPlaces(const std::vector<StackPlace>& places) {
    const auto count = static_cast<int>(places.size());
    Places known{places};
    for (int page = 0; page < count; ++page) {
        if (!known.pageAt.emplace(places[page], page).second) {
            return {};
        }
        for (std::size_t kind = 0; kind < known.indices.size(); ++kind) {
            known.indices.at(kind).insert(places[page].at(kind));
        }
    }
    std::array<int, 4> order{0, 1, 2, 3};
    do {
        std::vector<StackAxis> axes(order.size());
        std::ranges::transform(order, axes.begin(), [&](int kind) {
            return StackAxis{static_cast<AxisKind>(kind), static_cast<int>(known.indices.at(kind).size())};
        });
        // In a grid the pages are sorted by their places, the slowest axis first.
        const auto key = [&](const StackPlace& at) {
            return StackPlace{at.at(order[3]), at.at(order[2]), at.at(order[1]), at.at(order[0])};
        };
        if (StackAxes grid(axes, count); !grid.list().empty() && std::ranges::is_sorted(places, {}, key)) {
            return grid;
        }
    } while (std::ranges::next_permutation(order).found);
    StackAxes irregular({{AxisKind::Other, count}}, count);
    irregular.places_ = std::make_shared<const Places>(std::move(known));
    return irregular;
}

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
    if (places_) {
        for (const AxisKind kind : kinds) {
            std::vector<int> more;
            for (const int index : places_->indices.at(static_cast<int>(kind))) {
                for (const int one : pages) {
                    StackPlace place = places_->ofPage.at(one);
                    place.at(static_cast<int>(kind)) = index;
                    if (const auto found = places_->pageAt.find(place); found != places_->pageAt.end()) {
                        more.push_back(found->second);
                    }
                }
            }
            pages = std::move(more);
        }
        return pages;
    }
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
