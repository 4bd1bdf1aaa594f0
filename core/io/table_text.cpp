#include "core/io/table_text.h"

#include "core/support/error.h"
#include "core/support/parsing.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace patchlab {
namespace {

using Cells = TableText::Cells;
constexpr std::string_view decimalDigits = "0123456789";

std::string decodedText(std::span<const char> bytes) {
    const auto size = static_cast<std::int32_t>(bytes.size());
    std::int32_t mark = 0;
    UErrorCode status = U_ZERO_ERROR;
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
    std::string text;
    icu::UnicodeString(bytes.subspan(mark).data(), size - mark, encoding != nullptr ? encoding : "UTF-8")
        .toUTF8String(text);
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
        throw Error(
            fmt::format("row {} holds zero bytes, so the file is damaged, or is UTF-16 without a byte-order mark",
                        std::ranges::count(std::string_view(text).substr(0, zero), '\n') + 1));
    }
    return text;
}

std::string_view withoutPadding(std::string_view text) {
    constexpr std::string_view padding = " \t\"'";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

void forEachTableRow(std::string_view text, char delimiter, const TableText::Visit& visit) {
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
            if (!cells.empty() && !visit(row, cells)) {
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
            if (cells.front().starts_with('#') && (cells.size() == 1 || cells.front().starts_with("# "))) {
                return true;
            }
            split += cells.size() > 1 ? 1 : 0;
            return ++rows < enoughRows;
        });
        if (2 * split >= std::max(rows, 1)) {
            return delimiter;
        }
    }
    return ' ';
}

/// Digits may be grouped in threes by the other mark, a space or an apostrophe.
std::optional<double> numberWithMark(std::string_view cell, char decimal) {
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
    return std::abs(value) <= std::numeric_limits<float>::max() ? std::optional(value) : std::nullopt;
}

/// The first cell that reads with only one of the two marks settles it.
char decimalMarkOf(std::string_view text, char delimiter) {
    char mark = 0;
    std::string doubt;
    forEachTableRow(text, delimiter, [&](std::size_t row, const Cells& cells) {
        for (const std::string_view cell : cells) {
            if (cell.find_first_of(".,") == std::string_view::npos || mark != 0 || cells.front().starts_with("# ")) {
                continue;
            }
            const bool point = numberWithMark(cell, '.').has_value();
            if (point != numberWithMark(cell, ',').has_value()) {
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

} // namespace

TableText::TableText(std::string_view bytes)
    : text_(decodedText(bytes)), delimiter_(delimiterOf(text_)), decimal_(decimalMarkOf(text_, delimiter_)) {}

void TableText::forEachRow(const Visit& visit) const {
    forEachTableRow(text_, delimiter_, visit);
}

std::optional<double> TableText::numberIn(std::string_view cell) const {
    return numberWithMark(withoutPadding(cell.substr(0, cell.find(" #"))), decimal_);
}

} // namespace patchlab
