#pragma once

#include "core/learning/learning.h"

#include <filesystem>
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

    /// The atom at each place, or −1, for as many places as the run ever fills. Empty if atoms never come or go.
    [[nodiscard]] std::vector<int> cellsOf(const Iterate& iterate) const;

    bool operator==(const History& other) const { return iterates_ == other.iterates_; }

private:
    std::size_t budgetBytes_ = defaultBudgetBytes;
    std::size_t bytes_ = 0;
    int placeCount_ = 0;
    std::vector<Iterate> iterates_;
};

/// A looping GIF of the atoms forming, which lingers on the early iterations and rests at the end.
void writeLearningAnimation(const History& history, const std::filesystem::path& path, const Progress& progress = {},
                            bool curves = false);

} // namespace patchlab
