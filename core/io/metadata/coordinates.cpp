#include "core/io/metadata/coordinates.h"

#include "core/io/bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>

namespace patchlab {

void cropGeoTags(TiffDirectory& tags, int left, int top) {
    constexpr int pixelScale = 33550;
    constexpr int tiePoints = 33922;
    constexpr int transformation = 34264;
    constexpr int polynomials = 50844;
    const auto countOf = [&](int id) {
        return tags.contains(id) && tags[id].type == TiffType::Double ? tags[id].count() : 0;
    };
    const auto move = [&](int id, std::size_t index, double by) {
        tags[id].bytes.replace(8 * index, 8, numberBytes(std::bit_cast<std::uint64_t>(tags[id].number(index) + by), 8));
    };
    if (countOf(tiePoints) == 6 && countOf(pixelScale) >= 2) {
        move(tiePoints, 3, left * tags[pixelScale].number(0));
        move(tiePoints, 4, -top * tags[pixelScale].number(1));
    } else {
        for (std::size_t point = 0; point + 6 <= countOf(tiePoints); point += 6) {
            move(tiePoints, point, -left);
            move(tiePoints, point + 1, -top);
        }
    }
    for (std::size_t row = 0; row < 12 && countOf(transformation) == 16; row += 4) {
        move(transformation, row + 3,
             left * tags[transformation].number(row) + top * tags[transformation].number(row + 1));
    }
    if (countOf(polynomials) > 3) {
        move(polynomials, 2, -top);
        move(polynomials, 3, -left);
    }
}

void cropFitsCards(std::vector<std::string>& cards, int columns, int rows) {
    static const std::regex pixel(R"((?:CRPIX|LTV)([12])[A-Z]? *= *\+?([-.0-9EeDd+]+)(.*))");
    static const std::regex cell(R"((?:BAYERPAT|COLORTYP)= *'([A-Za-z]{4}) *'.*)");
    for (std::string& card : cards) {
        if (std::smatch parts; std::regex_match(card, parts, pixel)) {
            std::string digits = parts[2];
            std::ranges::replace_if(digits, [](char letter) { return letter == 'D' || letter == 'd'; }, 'E');
            double value = 0;
            std::from_chars(digits.data(), digits.data() + digits.size(), value);
            card = fmt::format("{:.8}= {:>20.16G}{}", card, value - (parts[1] == "1" ? columns : rows), parts[3].str())
                       .substr(0, 80);
        } else if (std::regex_match(card, parts, cell)) {
            const std::string colours = parts[1];
            for (int site = 0; site < 4; ++site) {
                card[parts.position(1) + site] = colours[site ^ (columns % 2 + rows % 2 * 2)];
            }
        }
    }
}

} // namespace patchlab
