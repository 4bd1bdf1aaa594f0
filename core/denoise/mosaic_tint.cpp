#include "core/denoise/mosaic_tint.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The local mean of `sites`, continued where none is near.
cv::Mat1f levelOf(const cv::Mat1f& mosaic, const cv::Mat1b& sites) {
    constexpr double width = 2;          // Did best on simulations of dots and scratches.
    constexpr double leastWeight = 0.01; // About one site at two widths.
    cv::Mat1f level = cv::Mat1f::zeros(mosaic.size());
    cv::Mat1f weights(sites & 1);
    mosaic.copyTo(level, sites);
    cv::GaussianBlur(level, level, {}, width);
    cv::GaussianBlur(weights, weights, {}, width);
    level /= cv::max(weights, leastWeight);
    fillGaps(level, weights < leastWeight);
    return level;
}

double contrastOf(const cv::Mat1f& mosaic, const cv::Mat1b& sites) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(mosaic, mean, deviation, sites);
    return deviation[0];
}

} // namespace

MosaicTint::MosaicTint(const Image& mosaic, int side)
    : filters_(colourFiltersOf(mosaic, side)), tint_(cv::Mat1f::zeros(mosaic.height(), mosaic.width())),
      grey_(mosaic.width(), mosaic.height(), 1, {}) {
    const cv::Rect whole = asRect(mosaic.bounds());
    const cv::Mat1f values = asMat(mosaic, 0);
    const cv::Mat1b gaps = gapsOf(mosaic, mosaic.bounds());
    const cv::Mat1b green = filters_.sitesOf(1, whole) & ~gaps;
    const cv::Mat1f greenLevel = levelOf(values, green);
    const double greenContrast = contrastOf(values, green);
    if (side == 2) {
        filters_.colours = {0, 1, 2, 3}; // The two greens may differ, in their black level or even in their filter.
    }
    for (int colour = 0; colour <= std::ranges::max(filters_.colours); ++colour) {
        const cv::Mat1b sites = filters_.sitesOf(colour, whole);
        const cv::Mat1b known = sites & ~gaps;
        const double contrast = contrastOf(values, known);
        Colour& own =
            colours_.emplace_back(Colour{.gain = contrast * greenContrast > 0 ? contrast / greenContrast : 1});
        cv::minMaxLoc(values, &own.lowest, &own.highest, nullptr, nullptr, known);
        cv::Mat1f(levelOf(values, known) / own.gain - greenLevel).copyTo(tint_, sites);
        cv::Mat1f(values / own.gain - tint_).copyTo(asMat(grey_, 0), sites);
    }
    asMat(grey_, 0).setTo(NAN, gaps);
}

void MosaicTint::restore(const Mask& mask, Image& mosaic) const {
    std::vector<cv::Point> points;
    cv::findNonZero(asMat(mask), points);
    for (const cv::Point point : points) {
        const Colour& own = colours_[filters_.colours[filters_.siteAt(point)]];
        const double value = own.gain * (grey_.at(point.x, point.y) + tint_(point));
        mosaic.at(point.x, point.y) = static_cast<float>(std::clamp(value, own.lowest, own.highest));
    }
}

} // namespace patchlab
