#include "core/sparse/matching.h"

#include "core/sparse/eigen_views.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace patchlab {
namespace {

/// A one-to-one matching of the rows and columns of ΦᵀΨ.
class Matching {
public:
    Matching(const Dictionary& reference, const Dictionary& other)
        : overlaps_(asMatrix(reference).transpose() * asMatrix(other)), rowOf_(overlaps_.cols(), -1) {
        std::vector<std::pair<float, int>> pairs;
        pairs.reserve(overlaps_.size());
        for (int index = 0; index < overlaps_.size(); ++index) {
            pairs.emplace_back(-std::abs(overlaps_(index)), index);
        }
        std::ranges::sort(pairs);
        std::vector<bool> taken(overlaps_.rows());
        for (const auto& [strength, index] : pairs) {
            const auto [column, row] = std::div(index, static_cast<int>(overlaps_.rows()));
            if (!taken[row] && rowOf_[column] < 0) {
                taken[row] = true;
                rowOf_[column] = row;
            }
        }
    }

    /// Breaks up the weakest pair and looks for a way to pair its row again with only stronger pairs. Where there is
    /// none, no matching has a stronger weakest pair.
    bool strengthenWeakest() {
        const auto strength = [&](int column) {
            return rowOf_[column] < 0 ? 2 : std::abs(overlaps_(rowOf_[column], column));
        };
        const int weakest = std::ranges::min(std::views::iota(0, static_cast<int>(rowOf_.size())), {}, strength);
        const float bound = strength(weakest);
        const int row = std::exchange(rowOf_[weakest], -1);
        std::vector<bool> visited(rowOf_.size());
        if (augment(row, bound, visited)) {
            return true;
        }
        rowOf_[weakest] = row;
        return false;
    }

    [[nodiscard]] std::vector<Partner> partners() const {
        std::vector<Partner> partners(overlaps_.rows());
        for (int column = 0; column < std::ssize(rowOf_); ++column) {
            if (const int row = rowOf_[column]; row >= 0) {
                partners[row] = {column, overlaps_(row, column)};
            }
        }
        return partners;
    }

private:
    /// Kuhn's augmenting path. Free columns are tried first, which disturbs the fewest pairs.
    bool augment(int row, float bound, std::vector<bool>& visited) {
        for (const bool free : {true, false}) {
            for (int column = 0; column < std::ssize(rowOf_); ++column) {
                if ((rowOf_[column] < 0) == free && !visited[column] && std::abs(overlaps_(row, column)) > bound) {
                    visited[column] = true;
                    if (free || augment(rowOf_[column], bound, visited)) {
                        rowOf_[column] = row;
                        return true;
                    }
                }
            }
        }
        return false;
    }

    Eigen::MatrixXf overlaps_;
    std::vector<int> rowOf_;
};

} // namespace

std::vector<Partner> matchAtoms(const Dictionary& reference, const Dictionary& other) {
    Matching matching(reference, other);
    while (other.atomCount() >= reference.atomCount() && matching.strengthenWeakest()) {
    }
    return matching.partners();
}

std::vector<Partner> matchAtomsGreedily(const Dictionary& reference, const Dictionary& other) {
    return Matching(reference, other).partners();
}

} // namespace patchlab
