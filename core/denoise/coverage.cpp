#include "core/denoise/coverage.h"

#include <Eigen/Core>

#include <array>

namespace patchlab {

std::vector<std::vector<Site>> sitesAlong(int corners, int patchSize, int step, int origin) {
    // A cell does not know what its neighbours cover, so smaller ones form more groups.
    constexpr int sitesPerCell = 32;
    constexpr int narrowestCell = 16;
    std::vector<std::vector<Site>> cells{{{0, {0, corners + patchSize - 1}, origin / step}}};
    for (int corner = 1; corner < corners; ++corner) {
        if ((corner + origin) % step != 0 && corner != corners - 1) {
            continue;
        }
        Site& last = cells.back().back();
        const cv::Range charge((last.corner + corner + patchSize) / 2, last.charge.end);
        last.charge.end = charge.start;
        if ((corner + origin) % (sitesPerCell * step) == 0 && std::min(corner, corners - corner) > narrowestCell) {
            cells.emplace_back();
        }
        cells.back().push_back({corner, charge, (corner + origin) / step});
    }
    return cells;
}

std::vector<std::pair<Site, Site>> ditheredSites(std::span<const Site> columns, std::span<const Site> rows) {
    constexpr int side = 4;
    constexpr std::array bayerOrder{0, 10, 2, 8, 5, 15, 7, 13, 1, 11, 3, 9, 4, 14, 6, 12};
    std::vector<std::pair<Site, Site>> sites;
    sites.reserve(columns.size() * rows.size());
    for (const int place : bayerOrder) {
        for (const Site& row : rows) {
            for (const Site& column : row.rank % side == place / side ? columns : columns.first(0)) {
                if (column.rank % side == place % side) {
                    sites.emplace_back(column, row);
                }
            }
        }
    }
    return sites;
}

Coverage::Coverage(cv::Rect area, int patchSize)
    : origin_(area.tl()), patchSize_(patchSize), counts_(area.height, area.width + widestPatch, std::uint16_t{0}) {}

void Coverage::add(std::span<const cv::Point> corners) {
    using Row = Eigen::Array<std::uint16_t, widestPatch, 1>;
    Row ones = Row::Zero();
    ones.head(std::min(patchSize_, widestPatch)).setOnes();
    const std::size_t stride = counts_.step1();
    const int rows = patchSize_;
    for (const cv::Point corner : corners) {
        std::uint16_t* counts = &counts_(corner - origin_);
        for (int y = 0; y < rows; ++y, counts += stride) {
            Row::Map(counts) = Row(Row::Map(counts) + ones);
        }
    }
}

bool Coverage::reaches(int count, const Site& column, const Site& row) const {
    for (int y = row.charge.start; y < row.charge.end; ++y) {
        const std::span counts(&counts_(y - origin_.y, column.charge.start - origin_.x), column.charge.size());
        if (std::ranges::min(counts) < count) {
            return false;
        }
    }
    return true;
}

} // namespace patchlab
