#pragma once

#include "core/learning/learning.h"

#include <vector>

namespace patchlab {

/// The iterates of a run, in bounded memory. A run too long to keep whole is thinned out where least happens: in
/// proportion to the iteration number. The first and the latest iterate are always there.
class History {
public:
    static constexpr std::size_t defaultBudgetBytes = std::size_t{64} << 20U;

    History() = default;
    explicit History(std::size_t budgetBytes) : budgetBytes_(budgetBytes) {}

    void add(Iterate iterate);

    [[nodiscard]] bool empty() const { return iterates_.empty(); }
    [[nodiscard]] const std::vector<Iterate>& iterates() const { return iterates_; }
    [[nodiscard]] const Iterate& latest() const { return iterates_.back(); }
    /// The last iterate that is not after `iteration`.
    [[nodiscard]] const Iterate& at(int iteration) const;

    bool operator==(const History& other) const { return iterates_ == other.iterates_; }

private:
    std::size_t budgetBytes_ = defaultBudgetBytes;
    std::size_t bytes_ = 0;
    std::vector<Iterate> iterates_;
};

} // namespace patchlab
