#include "core/workflow/history.h"

#include <algorithm>
#include <ranges>

namespace patchlab {

void History::add(Iterate iterate) {
    bytes_ += iterate.dictionary.values().size_bytes();
    iterates_.push_back(std::move(iterate));
    while (bytes_ > budgetBytes_ && iterates_.size() > 2) {
        const auto relativeGapWithout = [&](std::size_t index) {
            return (iterates_[index + 1].iteration + 1.0) / (iterates_[index - 1].iteration + 1.0);
        };
        const std::size_t dropped =
            std::ranges::min(std::views::iota(std::size_t{1}, iterates_.size() - 1), {}, relativeGapWithout);
        bytes_ -= iterates_[dropped].dictionary.values().size_bytes();
        iterates_.erase(iterates_.begin() + static_cast<std::ptrdiff_t>(dropped));
    }
}

const Iterate& History::at(int iteration) const {
    return *std::prev(
        std::ranges::upper_bound(iterates_.begin() + 1, iterates_.end(), iteration, {}, &Iterate::iteration));
}

} // namespace patchlab
