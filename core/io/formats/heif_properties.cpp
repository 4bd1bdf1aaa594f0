#include "core/io/formats/heif_properties.h"

#include "core/io/bytes.h"

#include <algorithm>

namespace patchlab {
namespace {

/// Takes a big-endian number from the front.
std::uint64_t takeNumber(std::string_view& rest, int size) {
    const std::uint64_t number = numberAt(rest, 0, size, std::endian::big);
    rest.remove_prefix(size);
    return number;
}

std::vector<HeifBox> boxesIn(std::string_view rest) {
    std::vector<HeifBox> boxes;
    for (constexpr std::size_t header = 8; rest.size() >= header;) {
        const std::uint64_t stated = takeNumber(rest, 4);
        const std::string_view type = rest.substr(0, 4);
        rest.remove_prefix(4);
        const std::uint64_t size =
            stated == 1 ? takeNumber(rest, 8) - 2 * header : stated - header; // Zero is to the end.
        boxes.push_back({type, rest.substr(0, size)});
        rest.remove_prefix(boxes.back().contents.size());
    }
    return boxes;
}

std::string_view boxIn(std::string_view bytes, std::string_view type) {
    const std::vector<HeifBox> boxes = boxesIn(bytes);
    const auto found = std::ranges::find(boxes, type, &HeifBox::type);
    return found == boxes.end() ? std::string_view() : found->contents;
}

} // namespace

std::vector<HeifBox> heifProperties(std::string_view file) {
    std::string_view meta = boxIn(file, "meta");
    takeNumber(meta, 4);
    std::string_view primary = boxIn(meta, "pitm");
    const int primaryBytes = takeNumber(primary, 4) >> 24U == 0 ? 2 : 4;
    const std::uint64_t item = takeNumber(primary, primaryBytes);
    const std::vector<HeifBox> all = boxesIn(boxIn(boxIn(meta, "iprp"), "ipco"));
    std::string_view links = boxIn(boxIn(meta, "iprp"), "ipma");
    const int itemBytes = takeNumber(links, 1) == 0 ? 2 : 4;
    const int indexBytes = takeNumber(links, 3) % 2 == 0 ? 1 : 2;
    std::vector<HeifBox> own;
    for (std::uint64_t items = takeNumber(links, 4); items > 0; --items) {
        const bool wanted = takeNumber(links, itemBytes) == item;
        for (std::uint64_t count = takeNumber(links, 1); count > 0; --count) {
            const std::uint64_t index =
                takeNumber(links, indexBytes) % (1U << (8 * indexBytes - 1)); // Less the bit for essential.
            if (wanted && index >= 1 && index <= all.size()) {
                own.push_back(all[index - 1]);
            }
        }
    }
    if (const auto tiles = std::ranges::find(all, "hvcC", &HeifBox::type); tiles != all.end()) {
        own.push_back({"any hvcC", tiles->contents});
    }
    return own;
}

} // namespace patchlab
