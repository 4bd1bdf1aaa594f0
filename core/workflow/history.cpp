#include "core/workflow/history.h"

#include "core/io/animation.h"
#include "core/sparse/mosaic.h"

#include <algorithm>
#include <ranges>

namespace patchlab {

void History::add(Iterate iterate) {
    bytes_ += iterate.dictionary.values().size_bytes();
    if (!iterate.places.empty()) {
        placeCount_ = std::max({placeCount_, std::ranges::max(iterate.places) + 1,
                                empty() ? 0 : iterates_.front().dictionary.atomCount()});
    }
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

std::vector<int> History::cellsOf(const Iterate& iterate) const {
    std::vector<int> cells(placeCount_, -1);
    for (int atom = 0; placeCount_ > 0 && atom < iterate.dictionary.atomCount(); ++atom) {
        cells.at(iterate.places.empty() ? atom : iterate.places.at(atom)) = atom;
    }
    return cells;
}

void writeLearningAnimation(const History& history, const std::filesystem::path& path, const Progress& progress,
                            bool curves) {
    std::vector<int> shown{0, 0};
    for (int iteration = 0; iteration < history.latest().iteration; iteration += 1 + iteration / 8) {
        shown.push_back(iteration);
    }
    shown.insert(shown.end(), 6, history.latest().iteration);
    const auto frame = [&](int index) {
        const Iterate& iterate = history.at(shown[index]);
        return curves ? curvesImage(iterate.dictionary)
                      : mosaicImage(iterate.dictionary, history.cellsOf(iterate), {}, 384);
    };
    writeAnimation(path, static_cast<int>(shown.size()), frame, progress);
}

} // namespace patchlab
