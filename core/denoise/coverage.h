#pragma once

#include <opencv2/core.hpp>

#include <span>

namespace patchlab {

/// A place for a reference patch along one axis.
struct Site {
    int corner = 0;
    cv::Range charge; ///< The pixels in its middle, which it answers for. Those of all sites make up the axis.
    int rank = 0;     ///< In the regular grid, counted in the whole image.
};

/// A regular grid and both ends, for patches with so many `corners` that lie at `origin` in the whole image. The sites
/// come in cells, which are worked apart and on which all tiles agree.
[[nodiscard]] std::vector<std::vector<Site>> sitesAlong(int corners, int patchSize, int step, int origin);

/// The sites of a cell as column and row, in an order whose every beginning is spread evenly over it.
[[nodiscard]] std::vector<std::pair<Site, Site>> ditheredSites(std::span<const Site> columns,
                                                               std::span<const Site> rows);

/// Counts the patches that each pixel of an area lies in.
class Coverage {
public:
    /// Of patches, only the first so many columns are counted.
    static constexpr int widestPatch = 8;

    Coverage(cv::Rect area, int patchSize);

    void add(std::span<const cv::Point> corners);
    /// Whether all pixels in the charge of the site lie in at least `count` patches.
    [[nodiscard]] bool reaches(int count, const Site& column, const Site& row) const;

private:
    cv::Point origin_;
    int patchSize_;
    cv::Mat1w counts_;
};

} // namespace patchlab
