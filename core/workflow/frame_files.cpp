#include "core/workflow/frame_files.h"

#include "core/support/parsing.h"

#include <algorithm>
#include <map>

namespace patchlab {

std::vector<std::vector<std::size_t>> numberedSequences(std::span<const std::filesystem::path> files) {
    using Pattern = std::pair<std::filesystem::path, std::string>; // What stands before a number, and after it.
    constexpr const char* digits = "0123456789";
    std::map<Pattern, int> counts;
    std::vector<std::vector<std::pair<Pattern, double>>> readings(files.size());
    for (std::size_t index = 0; index < files.size(); ++index) {
        const std::string name = files[index].filename();
        readings[index].emplace_back(Pattern(files[index], "/"), 0);
        for (std::size_t begin = name.find_first_of(digits), end = 0; begin < name.size();
             begin = name.find_first_of(digits, end)) {
            end = std::min(name.find_first_not_of(digits, begin), name.size());
            const Pattern pattern(files[index].parent_path() / name.substr(0, begin), name.substr(end));
            readings[index].emplace_back(pattern, parseWhole<double>(name.substr(begin, end - begin)).value_or(0));
            ++counts[pattern];
        }
    }
    std::map<Pattern, std::multimap<double, std::size_t>> members;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const auto [pattern, number] =
            std::ranges::max(readings[index], {}, [&](const auto& one) { return counts[one.first]; });
        members[pattern].emplace(number, index);
    }
    std::vector<std::vector<std::size_t>> sequences;
    for (const auto& [pattern, byNumber] : members) {
        std::ranges::transform(byNumber, std::back_inserter(sequences.emplace_back()),
                               [](const auto& entry) { return entry.second; });
    }
    return sequences;
}

} // namespace patchlab
