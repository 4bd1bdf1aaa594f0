#pragma once

#include "core/denoise/scales.h"
#include "core/noise/transform/stabiliser.h"

namespace patchlab {

/// The filters over a sensor's pixels.
struct ColourFilters {
    int side = 0;             ///< Of the cell that repeats. Zero for a picture that is no mosaic.
    std::vector<int> colours; ///< Of the cell's sites, row by row. Green is 1; red and blue may be exchanged.
    /// In stabilised units: how strongly each colour shows the scene's detail, and the mean of each site.
    std::array<double, 3> gains{1, 1, 1};
    std::vector<double> offsets;

    [[nodiscard]] int siteAt(cv::Point pixel) const { return pixel.y % side * side + pixel.x % side; }
    /// 255 at the pixels of one colour, in a part of the picture.
    [[nodiscard]] cv::Mat1b sitesOf(int colour, const cv::Rect& part) const;
};

/// How many pixels around a place sway its colours.
inline constexpr int siteColourReach = 4;

/// Finds how Bayer's cell of 2, or X-Trans's of 6, lies on a picture.
[[nodiscard]] ColourFilters colourFiltersOf(const Image& mosaic, int side);
/// With the gains and offsets that stabilised windows of that picture show.
[[nodiscard]] ColourFilters balanced(ColourFilters filters, std::span<const StableRegion> windows);

/// Red, green and blue, each exact at its own sites. All three have the detail that a site has over its colour's local
/// mean (after Alleysson et al. 2005).
[[nodiscard]] std::array<cv::Mat1f, 3> siteColours(const cv::Mat1f& mosaic, const ColourFilters& filters,
                                                   cv::Point origin);

/// Takes a stabilised mosaic to brightness and two colour planes, and back. The mosaic is one plane, or the four
/// rotated planes of Bayer's sites.
class Development {
public:
    /// `origin` is in the picture's pixels.
    Development(ColourFilters filters, cv::Point origin);

    [[nodiscard]] std::vector<Grid> planesOf(std::span<const Grid> mosaic) const;
    [[nodiscard]] std::vector<Grid> sampled(std::span<const Grid> planes) const;
    /// What white noise of one unit in the mosaic becomes in each plane.
    [[nodiscard]] std::array<NoiseSpectrum, 3> spectra() const;

private:
    [[nodiscard]] std::vector<Grid> planesOf(const cv::Mat1f& scaled, cv::Point origin) const;

    ColourFilters filters_;
    cv::Point origin_;
    cv::Matx33f mixing_;
};

} // namespace patchlab
