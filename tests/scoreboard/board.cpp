#include "tests/scoreboard/board.h"

#include "core/io/atomic_file.h"
#include "core/support/parallel.h"
#include "tests/scoreboard/damage.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <sstream>

namespace patchlab::scoreboard {
namespace {

struct Heading {
    std::string_view key;
    std::string_view title;
    double Figures::* figure;
    int digits;
    /// Grows as the figure gets worse. A rise of 1 in one trial is more than another processor's rounding causes.
    double (*badness)(double);
};

constexpr std::array<Heading, 6> headings{{
    {"error", "Error over the input's", &Figures::error, 2, [](double ratio) { return 20 * std::log10(ratio + 0.02); }},
    {"lost_to_told", "dB lost to the told noise", &Figures::lostToTold, 1, [](double lost) { return lost / 2; }},
    {"lost_to_blur", "dB lost to a blur", &Figures::lostToBlur, 1, [](double lost) { return lost; }},
    {"dots", "False dots", &Figures::dots, 0, [](double dots) { return std::log2(dots + 200); }},
    {"flux", "Flux of spots", &Figures::flux, 2, [](double flux) { return 10 * std::abs(flux - 1); }},
    {"shift", "Shift of the mean", &Figures::shift, 2, [](double shift) { return 20 * shift; }},
}};

std::string cellOf(const Heading& heading, std::span<const Entry> entries) {
    std::vector<double> values;
    for (const Entry& entry : entries) {
        values.push_back(entry.figures.*heading.figure);
    }
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) {
        return {};
    }
    std::ranges::sort(values, std::greater(), heading.badness);
    return fmt::format("{1:.{0}f} / {2:.{0}f}", heading.digits, values[values.size() / 2], values[values.size() / 20]);
}

std::string tableOf(std::string_view title, const Board& board, std::string Entry::* name) {
    std::string heads = fmt::format("| {} |", title);
    std::string lines = "|---|";
    for (const Heading& heading : headings) {
        heads += fmt::format(" {} |", heading.title);
        lines += "---|";
    }
    for (Board left = board; !left.empty();) {
        const std::string first = left.front().*name;
        const auto others =
            std::ranges::stable_partition(left, [&](const Entry& entry) { return entry.*name == first; });
        lines += fmt::format("\n| {} |", first);
        for (const Heading& heading : headings) {
            lines += fmt::format(" {} |", cellOf(heading, {left.begin(), others.begin()}));
        }
        left.erase(left.begin(), others.begin());
    }
    return board.empty() ? "" : heads + '\n' + lines + "\n\n";
}

} // namespace

Board run(std::span<const Trial> trials) {
    Board board(trials.size());
    parallelFor(static_cast<int>(trials.size()), {}, [&](int index) {
        const Trial& trial = trials[index];
        board[index] = {trial.row, trial.column, trial.number,
                        tbb::this_task_arena::isolate([&] { return score(trial.make()); })};
    });
    return board;
}

void save(const Board& board, const std::filesystem::path& path) {
    std::string text = "row,column,trial";
    for (const Heading& heading : headings) {
        text += fmt::format(",{}", heading.key);
    }
    for (const Entry& entry : board) {
        text += fmt::format("\n{},{},{}", entry.row, entry.column, entry.number);
        for (const Heading& heading : headings) {
            text +=
                fmt::format(",{:.{}f}", entry.figures.*heading.figure, heading.digits + (heading.digits > 0 ? 1 : 0));
        }
    }
    writeFile(path, text + '\n', true);
}

Board load(const std::filesystem::path& path) {
    std::ifstream file(path);
    Board board;
    std::string line;
    for (std::getline(file, line); std::getline(file, line);) {
        std::istringstream cells(line);
        const auto next = [&] {
            std::string cell;
            std::getline(cells, cell, ',');
            return cell;
        };
        Entry& entry = board.emplace_back(Entry{next(), next(), std::stoi(next())});
        for (const Heading& heading : headings) {
            entry.figures.*heading.figure = std::stod(next());
        }
    }
    return board;
}

std::filesystem::path committedFigures() {
    return std::filesystem::path(PATCHLAB_SOURCE) / "tests/scoreboard/figures.csv";
}

std::string summaryOf(const Board& board) {
    Board real = board;
    std::erase_if(real, [](const Entry& entry) { return entry.column != realColumn; });
    Board simulated = board;
    std::erase_if(simulated, [](const Entry& entry) { return entry.column == realColumn; });
    Board noisy = simulated;
    std::erase_if(noisy, [](const Entry& entry) { return entry.column == allDamage().front().name; });
    return tableOf("Scene, with noise", noisy, &Entry::row) + tableOf("Damage", simulated, &Entry::column) +
           tableOf("Real set", real, &Entry::row);
}

std::vector<std::string> dropsFrom(const Board& before, const Board& now) {
    constexpr double inTheMean = 0.08; // Of what is plain in one trial.
    std::vector<std::string> drops;
    std::array<std::vector<double>, headings.size()> rises;
    for (const Entry& entry : now) {
        const std::string name = fmt::format("{}, {}, {}", entry.row, entry.column, entry.number);
        const auto old = std::ranges::find_if(before, [&](const Entry& other) {
            return other.row == entry.row && other.column == entry.column && other.number == entry.number;
        });
        if (old == before.end()) {
            drops.push_back(name + ": no figures to compare with");
            continue;
        }
        for (std::size_t i = 0; i < headings.size(); ++i) {
            const Heading& heading = headings.at(i);
            const double was = old->figures.*heading.figure;
            const double is = entry.figures.*heading.figure;
            if (std::isfinite(was) && !(rises.at(i).emplace_back(heading.badness(is) - heading.badness(was)) <= 1)) {
                drops.push_back(fmt::format("{}: {} from {} to {:.3g}", name, heading.key, was, is));
            }
        }
    }
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (!rises.at(i).empty() && cv::mean(rises.at(i))[0] > inTheMean) {
            drops.push_back(fmt::format("all trials: {} is worse in the mean", headings.at(i).key));
        }
    }
    return drops;
}

} // namespace patchlab::scoreboard
