#include "core/io/number_table.h"

#include "core/io/table_text.h"
#include "core/support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace patchlab {
namespace {

using Cells = TableText::Cells;
constexpr std::size_t beyondChance = 8; // So many random values run one way once in 20,000 times.

bool saysOneOf(std::string_view cell, const std::regex& words) {
    constexpr std::size_t longestWord = 20;
    return cell.size() <= longestWord && std::regex_match(cell.begin(), cell.end(), words);
}

/// What programs write where a number is lacking.
bool isLack(std::string_view cell) {
    static const std::regex lacks(R"([+-]?(nan|inf|infinity)|n/?a|null|none|-+|#+|#[a-z/0]+[!?]|#n/a|#nv)",
                                  std::regex::icase);
    return cell.empty() || saysOneOf(cell, lacks);
}

bool runsOneWay(std::span<const double> values) {
    return values.size() > 2 && (std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
                                 std::ranges::adjacent_find(values, std::less_equal()) == values.end());
}

/// As the numbers of rows and columns do, and times that were rounded.
bool stepsEvenly(std::span<const double> values) {
    if (!runsOneWay(values)) {
        return false;
    }
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    const double slack =
        std::abs(step) * (values.size() < beyondChance ? 0.01 : 0.1); // A few values may fit by chance.
    return std::ranges::adjacent_find(
               values, [&](double one, double next) { return std::abs(next - one - step) > slack; }) == values.end();
}

/// Finds from the first rows where the signals lie, and then reads them.
class TableReader {
public:
    TableReader(std::string_view bytes, const TableSkips& skips, Warnings& warnings)
        : text_(bytes), skips_(skips), warnings_(warnings) {}

    SignalMatrix read() {
        readHead();
        findColumns();
        dropHeader();
        dropIndexColumns();
        SignalMatrix matrix{static_cast<int>(columns_.size())};
        const std::vector<std::size_t> comments = forEachSignal([&](std::size_t row, const Cells& cells) {
            for (const std::size_t column : blanks_) {
                if (column < cells.size() && isNumber(cells[column])) {
                    throw Error(fmt::format("row {}, column {} is empty, but not in row {}", head_.front().number,
                                            column + 1, row));
                }
            }
            for (const std::size_t column : columns_) {
                matrix.values.push_back(static_cast<float>(valueAt(row, cells, column)));
            }
        });
        if (!comments.empty()) {
            warnings_.push_back(fmt::format("Rows of numbers after a # were taken for comments: {} from row {} on.",
                                            comments.size(), comments.front()));
        }
        return matrix;
    }

private:
    struct Row {
        std::size_t number = 0;
        Cells cells;
    };

    static bool lists(const std::optional<std::vector<int>>& skipped, std::size_t number) {
        return skipped && std::ranges::count(*skipped, static_cast<std::int64_t>(number)) > 0;
    }

    [[nodiscard]] bool isNumber(std::string_view cell) const { return text_.numberIn(cell).has_value(); }
    [[nodiscard]] bool isWord(std::string_view cell) const { return !isNumber(cell) && !isLack(cell); }

    /// A sample may be named #3, and a spreadsheet's error is #NAME?.
    [[nodiscard]] bool isProse(const Cells& cells) const {
        const auto words = std::count_if(cells.begin() + 1, cells.end(), [&](auto cell) { return isWord(cell); });
        const bool error = isLack(cells.front()) && !cells.front().ends_with('#');
        return cells.front().starts_with('#') && (cells.size() == 1 || (2 * words >= std::ssize(cells) && !error));
    }

    /// Its first cell is a number or nothing, but for the #.
    [[nodiscard]] bool isCommentedOut(const Cells& cells) const {
        const std::string_view first = cells.front();
        return first == "#" || first.starts_with("# ") || (first.starts_with('#') && isNumber(first.substr(1)));
    }

    void readHead() {
        constexpr std::size_t enoughRows = 64;
        text_.forEachRow([&](std::size_t row, const Cells& cells) {
            const bool remark = isProse(cells) || cells.front() == "#" || cells.front().starts_with("# ");
            if (!remark && !lists(skips_.rows, row)) {
                head_.push_back({row, cells});
            }
            return head_.size() < enoughRows;
        });
        // Titles have no numbers, or too few for a row of the table.
        const auto first = std::ranges::find_if(head_, [&](const Row& row) {
            const auto words = std::ranges::count_if(row.cells, [&](auto cell) { return isWord(cell); });
            const auto numbers = std::ranges::count_if(row.cells, [&](auto cell) { return isNumber(cell); });
            return words == 0 || numbers > words || isNumber(row.cells.front()) ||
                   (numbers > 1 && row.cells.size() == head_.back().cells.size());
        });
        if (first == head_.end()) {
            throw Error("it holds no row of numbers");
        }
        if (first != head_.begin() && std::prev(first)->cells.size() == first->cells.size()) {
            header_ = std::prev(first)->cells;
        }
        head_.erase(head_.begin(), first);
        width_ = head_.front().cells.size();
        std::erase_if(head_, [&](const Row& row) { return row.cells.size() != width_; });
    }

    void findColumns() {
        for (std::size_t column = 0; column < width_; ++column) {
            const auto count = [&](const auto& is) {
                return std::ranges::count_if(head_, [&](const Row& row) { return is(row.cells[column]); });
            };
            const auto numbers = count([&](auto cell) { return isNumber(cell); });
            const bool names = count([&](auto cell) { return isWord(cell); }) > numbers;
            if (lists(skips_.columns, column + 1)) {
                continue;
            }
            if (count([](auto cell) { return !cell.empty(); }) == 0) {
                blanks_.push_back(column);
            } else if (names) {
                warnings_.push_back(fmt::format("Column {} holds names, and was left out.", column + 1));
            } else {
                columns_.push_back(column);
            }
        }
        if (columns_.empty()) {
            throw Error("it holds no column of numbers");
        }
    }

    /// A row of wavelengths, or of the columns' numbers.
    void dropHeader() {
        if (skips_.rows || head_.size() < 2) {
            return;
        }
        const bool corner = !isNumber(head_.front().cells[columns_.front()]);
        std::vector<std::vector<double>> rows;
        for (const Row& row : head_) {
            rows.emplace_back();
            for (const std::size_t column : std::span(columns_).subspan(corner ? 1 : 0)) {
                rows.back().push_back(text_.numberIn(row.cells[column]).value_or(NAN));
            }
        }
        const std::vector<double>& top = rows.front();
        if (!runsOneWay(top) || std::ranges::any_of(top, [](double value) { return std::isnan(value); })) {
            return;
        }
        const auto among = [&](const std::vector<double>& row) {
            return std::ranges::any_of(row,
                                       [&](double value) { return (value - top.front()) * (value - top.back()) <= 0; });
        };
        const bool unique = std::none_of(rows.begin() + 1, rows.end(), runsOneWay);
        const bool apart = std::none_of(rows.begin() + 1, rows.end(), among) && rows.size() > beyondChance;
        const bool titled = corner && isWord(head_.front().cells[columns_.front()]);
        if (header_.empty() && ((stepsEvenly(top) && !stepsEvenly(rows[1])) || titled || apart ||
                                (unique && top.size() >= beyondChance))) {
            warnings_.push_back(fmt::format(
                "Row {} runs one way, and was taken for a header; --skip-rows decides that.", head_.front().number));
            header_ = head_.front().cells;
            head_.erase(head_.begin());
        }
    }

    /// Of row numbers and times before the signals, and of their classes.
    void dropIndexColumns() {
        static const std::regex counters(R"(|id|idx|index|no\.?|nr\.?|row|frame|sample|t|time.*|date|unnamed: 0)",
                                         std::regex::icase);
        static const std::regex classes("label|class|target|category", std::regex::icase);
        const auto titled = [&](std::size_t column, const std::regex& names) {
            return !header_.empty() && saysOneOf(header_[column], names);
        };
        const auto tell = [&](std::size_t column, const char* what) {
            warnings_.push_back(fmt::format("Column {} {}; --skip-columns decides that.", column + 1, what));
        };
        for (const std::size_t column : std::vector(columns_)) {
            if (!skips_.columns && columns_.size() > 2 && titled(column, classes)) {
                tell(column, "is headed as the class, and was left out");
                std::erase(columns_, column);
            }
        }
        constexpr int mostIndices = 3;
        for (int round = 0; round < mostIndices && !skips_.columns && columns_.size() > 1; ++round) {
            std::array<std::vector<double>, 2> values;
            forEachSignal([&](std::size_t row, const Cells& cells) {
                values[0].push_back(valueAt(row, cells, columns_[0]));
                values[1].push_back(valueAt(row, cells, columns_[1]));
            });
            const bool named = titled(columns_[0], counters);
            const bool whole = std::ranges::all_of(values[0], [](double value) { return value == std::round(value); });
            if (!(named && (whole || std::ranges::is_sorted(values[0]))) &&
                (!stepsEvenly(values[0]) || stepsEvenly(values[1]))) {
                if (named || (values[0].size() >= beyondChance && runsOneWay(values[0]) && !runsOneWay(values[1]))) {
                    tell(columns_[0], "may be an index or a time, and was learned as data");
                }
                return;
            }
            tell(columns_[0], "was taken for an index or a time, and left out");
            columns_.erase(columns_.begin());
            numbered_ = true;
        }
    }

    /// Returns the rows that look like signals, and are comments.
    std::vector<std::size_t> forEachSignal(const std::function<void(std::size_t, const Cells&)>& visit) const {
        std::vector<std::size_t> comments;
        const bool named = columns_.front() > 0 && !numbered_;
        text_.forEachRow([&](std::size_t row, const Cells& cells) {
            if (row < head_.front().number || lists(skips_.rows, row) || isProse(cells)) {
                return true;
            }
            if (isCommentedOut(cells) && (!named || cells.size() != width_)) {
                comments.resize(comments.size() + (cells.size() >= width_ ? 1 : 0), row);
            } else if (cells.size() > width_ || cells.size() <= columns_.back()) {
                throw Error(fmt::format("row {} has {} cells, but row {} has {}", row, cells.size(),
                                        head_.front().number, width_));
            } else {
                visit(row, cells);
            }
            return true;
        });
        return comments;
    }

    [[nodiscard]] double valueAt(std::size_t row, const Cells& cells, std::size_t column) const {
        if (const std::optional<double> value = text_.numberIn(cells[column])) {
            return *value;
        }
        throw Error(
            fmt::format("row {}, column {} is {}; --skip-rows and --skip-columns leave them out", row, column + 1,
                        cells[column].empty() ? "empty" : fmt::format("not a finite number: {:.40}", cells[column])));
    }

    TableText text_;
    const TableSkips& skips_;
    Warnings& warnings_;
    std::vector<Row> head_; ///< The first rows of signals.
    Cells header_;
    std::size_t width_ = 0;
    std::vector<std::size_t> columns_; ///< Those of the signals.
    std::vector<std::size_t> blanks_;  ///< Those that are empty in the first rows.
    bool numbered_ = false;
};

} // namespace

SignalMatrix parseNumberTable(std::string_view bytes, const TableSkips& skips, Warnings& warnings) {
    return TableReader(bytes, skips, warnings).read();
}

} // namespace patchlab
