#pragma once

#include "tests/scoreboard/scoring.h"

namespace patchlab::scoreboard {

struct Entry {
    std::string row;
    std::string column;
    int number = 0;
    Figures figures;
};

using Board = std::vector<Entry>;

/// Runs the trials side by side.
[[nodiscard]] Board run(std::span<const Trial> trials);

/// As CSV, a line for each trial.
void save(const Board& board, const std::filesystem::path& path);
[[nodiscard]] Board load(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path committedFigures();

/// Markdown tables of the median and the worst twentieth of each row and column.
[[nodiscard]] std::string summaryOf(const Board& board);

/// A line for each trial, and for the whole, that is plainly worse than in `before`, or is missing there.
[[nodiscard]] std::vector<std::string> dropsFrom(const Board& before, const Board& now);

} // namespace patchlab::scoreboard
