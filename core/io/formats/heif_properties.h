#pragma once

#include <string_view>
#include <vector>

namespace patchlab {

struct HeifBox {
    std::string_view type;
    std::string_view contents;
};

/// The properties of the primary picture, in the order in which they apply. libheif 1.15 does not tell them.
/// A grid has no coding of its own, so the file's first HEVC coding follows as "any hvcC".
/// @throws Error if the boxes are damaged.
[[nodiscard]] std::vector<HeifBox> heifProperties(std::string_view file);

} // namespace patchlab
