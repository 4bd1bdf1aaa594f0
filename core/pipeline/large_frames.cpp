#include "core/pipeline/large_frames.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <map>

namespace patchlab {
namespace {

constexpr int measuredSide = 528;
constexpr int measuredCell = 24; // Holds whole cells of any mosaic, and a JPEG's blocks.

/// Three throughout an axis, or as many as cover it, or one as long as three that begins with `wanted`.
std::vector<cv::Range> spansToMeasure(int size, std::optional<cv::Range> wanted, bool covering) {
    if (size <= 3 * measuredSide) {
        return {{0, size}};
    }
    if (wanted) {
        const int start = std::min(wanted->start, size - 3 * measuredSide) / measuredCell * measuredCell;
        return {{start, std::max(wanted->end, start + 3 * measuredSide)}};
    }
    std::vector<cv::Range> spans(covering ? divideRoundingUp(size, measuredSide) : 3);
    for (std::int64_t index = 0; cv::Range & span : spans) {
        const auto start =
            static_cast<int>(covering ? index * measuredSide : (2 * index + 1) * size / 6 - measuredSide / 2);
        span.start = std::min(start, size - measuredSide) / measuredCell * measuredCell;
        span.end = span.start + measuredSide;
        ++index;
    }
    return spans;
}

/// That of the cells in which any two values differ.
double shareWithData(const Image& block) {
    const cv::Mat1f plane = asMat(block, 0);
    double varying = 0;
    double cells = 0;
    for (const cv::Range rows : evenParts(plane.rows, measuredCell)) {
        for (const cv::Range columns : evenParts(plane.cols, measuredCell)) {
            const cv::Mat1f cell = plane(rows, columns);
            const auto known = std::find_if(cell.begin(), cell.end(), [](float value) { return !std::isnan(value); });
            varying +=
                std::any_of(known, cell.end(), [&](float value) { return value < *known || value > *known; }) ? 1 : 0;
            ++cells;
        }
    }
    return varying / cells;
}

} // namespace

std::vector<std::vector<Region>> blocksToMeasure(const Region& frame, std::optional<Region> plain,
                                                 const std::function<Image(const Region&)>& read) {
    const auto gridOf = [&](bool covering) {
        const auto wanted = [&](int Region::* start, int Region::* size) {
            return plain ? std::optional(cv::Range(*plain.*start, *plain.*start + *plain.*size)) : std::nullopt;
        };
        std::vector<std::vector<Region>> grid;
        for (const cv::Range rows : spansToMeasure(frame.height, wanted(&Region::y, &Region::height), covering)) {
            grid.emplace_back();
            for (const cv::Range columns : spansToMeasure(frame.width, wanted(&Region::x, &Region::width), covering)) {
                grid.back().push_back({columns.start, rows.start, columns.size(), rows.size()});
            }
        }
        return grid;
    };
    const auto ranked = [&](const std::vector<std::vector<Region>>& grid) {
        std::multimap<double, Region, std::greater<>> fullestFirst;
        for (const std::vector<Region>& row : grid) {
            std::ranges::for_each(
                row, [&](const Region& block) { fullestFirst.emplace(shareWithData(read(block)), block); });
        }
        return fullestFirst;
    };
    std::vector<std::vector<Region>> usual = gridOf(false);
    const std::size_t count = usual.size() * usual.front().size();
    if (plain || std::next(ranked(usual).begin(), static_cast<std::ptrdiff_t>(count / 2))->first > 0.5) {
        return usual;
    }
    std::vector<std::vector<Region>> column;
    for (const auto all = ranked(gridOf(true)); const auto& [share, block] : all) {
        if (column.size() < count && 2 * share >= all.begin()->first) {
            column.push_back({block});
        }
    }
    return column;
}

} // namespace patchlab
