#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace patchlab {

/// The cells of a CSV file, whatever its encoding, delimiter and decimal mark.
class TableText {
public:
    using Cells = std::vector<std::string_view>;
    /// Rows count from 1. Returns whether to go on.
    using Visit = std::function<bool(std::size_t row, const Cells& cells)>;

    /// @throws Error if it is no text, or its numbers could be read in two ways.
    explicit TableText(std::string_view bytes);

    /// Those that have a cell, without their empty last ones.
    void forEachRow(const Visit& visit) const;
    /// Only one that is finite as a float. A comment may follow it.
    [[nodiscard]] std::optional<double> numberIn(std::string_view cell) const;

private:
    std::string text_;
    char delimiter_;
    char decimal_;
};

} // namespace patchlab
