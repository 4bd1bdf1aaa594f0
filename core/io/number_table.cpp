#include "core/io/number_table.h"

#include "core/support/error.h"
#include "core/support/parsing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace patchlab {
namespace {

using Cells = std::vector<std::string_view>;
constexpr std::string_view decimalDigits = "0123456789";

std::string_view withoutPadding(std::string_view text) {
    constexpr std::string_view padding = " \t\"'";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Calls `visit(row, cells)` for each row that is no comment and has a cell, without its empty last ones, until that
/// returns false. Rows count from 1.
template <typename Visit>
void forEachTableRow(std::string_view text, char delimiter, const Visit& visit) {
    Cells cells;
    bool quoted = false;
    for (std::size_t at = 0, start = 0, row = 1; at <= text.size(); ++at) {
        const char letter = at < text.size() ? text[at] : '\n';
        quoted = at < text.size() &&
                 quoted != (letter == '"' &&
                            (quoted || withoutPadding(text.substr(start, at - start)).empty() || text[at - 1] == '"'));
        if (quoted || (letter != delimiter && letter != '\n' && letter != '\r')) {
            continue;
        }
        if (delimiter != ' ' || at > start) {
            cells.push_back(withoutPadding(text.substr(start, at - start)));
        }
        at += text.substr(at).starts_with("\r\n") ? 1 : 0;
        start = at + 1;
        if (letter != delimiter) {
            cells.erase(
                std::find_if(cells.rbegin(), cells.rend(), [](std::string_view cell) { return !cell.empty(); }).base(),
                cells.end());
            if (!cells.empty() &&
                (!cells.front().starts_with('#') || cells.front().ends_with('!') || cells.front() == "#N/A") &&
                !visit(row, cells)) {
                return;
            }
            cells.clear();
            ++row;
        }
    }
}

/// The first that splits most rows, since a comma may also be the decimal mark, and a space may pad.
char delimiterOf(std::string_view text) {
    constexpr int enoughRows = 64;
    for (const char delimiter : {'\t', ';', '|', ','}) {
        int rows = 0;
        int split = 0;
        forEachTableRow(text, delimiter, [&](std::size_t, const Cells& cells) {
            split += cells.size() > 1 ? 1 : 0;
            return ++rows < enoughRows;
        });
        if (2 * split >= rows) {
            return delimiter;
        }
    }
    return ' ';
}

/// Digits may be grouped in threes by the other mark, a space or an apostrophe.
std::optional<float> numberIn(std::string_view cell, char decimal) {
    std::string plain;
    for (std::size_t at = cell.starts_with('+') ? 1 : 0; at < cell.size(); ++at) {
        const std::size_t next = std::min(cell.find_first_of(decimalDigits, at), cell.size());
        const std::string_view mark = cell.substr(at, next - at);
        constexpr std::array<std::string_view, 7> groupMarks{".", ",", " ", "'", "’", "\u00a0", "\u202f"};
        if (cell[at] != decimal && std::ranges::count(groupMarks, mark) > 0 &&
            plain.find_first_of("123456789") != std::string::npos && plain.find('.') == std::string::npos &&
            std::min(cell.find_first_not_of(decimalDigits, next), cell.size()) == next + 3) {
            at = next - 1;
        } else if (mark.starts_with("−")) {
            plain += '-';
            at += std::string_view("−").size() - 1;
        } else {
            plain += cell[at] == decimal ? '.' : cell[at] == '.' ? '?' : cell[at];
        }
    }
    const double value = parseWhole<double>(plain).value_or(NAN);
    return std::abs(value) <= std::numeric_limits<float>::max() ? std::optional(static_cast<float>(value))
                                                                : std::nullopt;
}

/// The first cell that reads with only one of the two marks settles it.
char decimalMarkOf(std::string_view text, char delimiter) {
    char mark = 0;
    std::string doubt;
    forEachTableRow(text, delimiter, [&](std::size_t row, const Cells& cells) {
        for (const std::string_view cell : cells) {
            if (cell.find_first_of(".,") == std::string_view::npos || mark != 0) {
                continue;
            }
            const bool point = numberIn(cell, '.').has_value();
            if (point != numberIn(cell, ',').has_value()) {
                mark = point ? '.' : ',';
            } else if (point && doubt.empty() && (delimiter == ';' || cell.find(',') != std::string_view::npos)) {
                doubt = fmt::format("in row {}, {} may be a fraction or thousands; save the numbers without grouping "
                                    "and with decimal points",
                                    row, cell);
            }
        }
        return mark == 0;
    });
    return mark != 0 ? mark : doubt.empty() ? '.' : throw Error(doubt);
}

/// Whether `count` values, `stride` apart, rise in equal steps, as the numbers of rows and of columns do.
bool countsUp(std::span<const float> values, std::size_t stride, std::size_t count) {
    const float step = count > 2 && values.size() > (count - 1) * stride ? values[stride] - values[0] : 0;
    for (std::size_t i = 2; i < count && step > 0; ++i) {
        if (std::abs(values[i * stride] - values[(i - 1) * stride] - step) > step / 100) {
            return false;
        }
    }
    return step > 0;
}

class TableReader {
public:
    explicit TableReader(char decimal) : decimal_(decimal) {}

    void add(std::size_t row, const Cells& cells) {
        const auto isNumber = [&](std::string_view cell) { return numberIn(cell, decimal_).has_value(); };
        if (width_ == 0) {
            const auto words =
                std::ranges::count_if(cells, [&](std::string_view cell) { return !cell.empty() && !isNumber(cell); });
            // A row that is mostly numbers is data, and a word in it is a fault.
            if (words >= std::ranges::count_if(cells, isNumber) && !isNumber(cells.front())) {
                return;
            }
            width_ = cells.size();
            firstRow_ = row;
            labels_ = std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); }) - cells.begin();
            named_ = !isNumber(cells[labels_]);
            labels_ += named_ ? 1 : 0;
        }
        if (cells.size() != width_) {
            throw Error(fmt::format("row {} has {} cells, but row {} has {}", row, cells.size(), firstRow_, width_));
        }
        gapAbove_ = gapAbove_ || (labels_ > (named_ ? 1U : 0U) && isNumber(cells.front()));
        namesAhead_ += !named_ ? 0 : isNumber(cells[labels_ - 1]) ? -1 : 1;
        for (std::size_t column = labels_; column < width_; ++column) {
            const std::optional<float> value = numberIn(cells[column], decimal_);
            values_.push_back(
                value ? *value
                      : throw Error(fmt::format("row {}, column {} is {}", row, column + 1,
                                                cells[column].empty()
                                                    ? "empty"
                                                    : fmt::format("not a finite number: {:.40}", cells[column]))));
        }
    }

    SignalMatrix finish(Warnings& warnings) {
        std::size_t length = width_ - labels_;
        if (values_.empty()) {
            throw Error("it holds no row of numbers");
        }
        if (named_ && namesAhead_ <= 0) {
            throw Error(fmt::format("row {}, column {} is not a finite number", firstRow_, labels_));
        }
        if (named_) {
            warnings.push_back(fmt::format("Column {} holds names, and was left out.", labels_));
        }
        if (values_.size() > length && countsUp(values_, 1, length) &&
            !countsUp(std::span(values_).subspan(length), 1, length)) {
            values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(length));
            warnings.push_back(fmt::format("Row {} counts up in equal steps, and was taken for a header.", firstRow_));
        } else if (gapAbove_) {
            throw Error(fmt::format("row {}, column 1 is empty", firstRow_));
        }
        if (const std::size_t rows = values_.size() / length;
            length > 1 && countsUp(values_, length, rows) && !countsUp(std::span(values_).subspan(1), length, rows)) {
            std::size_t kept = 0;
            for (std::size_t i = 0; i < values_.size(); ++i) {
                values_[kept] = values_[i];
                kept += i % length > 0 ? 1 : 0;
            }
            values_.resize(kept);
            --length;
            warnings.push_back(
                fmt::format("Column {} counts up in equal steps, and was taken for row numbers.", labels_ + 1));
        }
        return {static_cast<int>(length), std::move(values_)};
    }

private:
    char decimal_;
    std::size_t width_ = 0;
    std::size_t labels_ = 0; ///< The columns before the numbers.
    std::size_t firstRow_ = 0;
    bool named_ = false;
    bool gapAbove_ = false;         ///< Numbers follow below an empty first cell, which only a header may have.
    std::ptrdiff_t namesAhead_ = 0; ///< Of numbers, in the column that began with a name.
    std::vector<float> values_;
};

} // namespace

SignalMatrix parseNumberTable(std::string text, Warnings& warnings) {
    // Digits are ASCII in every encoding, once the byte-order mark and the wide encodings' zeros are gone.
    std::erase(text, '\0');
    text.erase(0, text.find_first_not_of("\xef\xbb\xbf\xfe\xff"));
    const char delimiter = delimiterOf(text);
    TableReader reader(decimalMarkOf(text, delimiter));
    forEachTableRow(text, delimiter, [&](std::size_t row, const Cells& cells) {
        reader.add(row, cells);
        return true;
    });
    return reader.finish(warnings);
}

} // namespace patchlab
