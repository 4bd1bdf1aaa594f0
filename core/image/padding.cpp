#include "core/image/padding.h"

#include "core/image/gaps.h"
#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

#include <map>
#include <utility>

namespace patchlab {
namespace {

using PixelValue = std::vector<float>;

/// A pixel of each long run of one value along the edges.
std::map<PixelValue, std::vector<cv::Point>> edgeRuns(const Image& image) {
    constexpr int shortestRun = 16;
    const DataTest hasData(image, 0);
    const cv::Point last(image.width() - 1, image.height() - 1);
    const std::array<std::pair<cv::Point, cv::Point>, 4> edges{
        {{{0, 0}, {1, 0}}, {{0, 0}, {0, 1}}, {last, {-1, 0}}, {last, {0, -1}}}};
    std::map<PixelValue, std::vector<cv::Point>> runs;
    PixelValue value(image.pictureChannels());
    for (auto [at, step] : edges) {
        for (int length = 0; at.inside(asRect(image.bounds())); at += step) {
            bool same = hasData(std::size_t{1} * at.y * image.width() + at.x);
            for (int channel = 0; channel < image.pictureChannels(); ++channel) {
                same = std::exchange(value[channel], image.at(at.x, at.y, channel)) == image.at(at.x, at.y, channel) &&
                       same;
            }
            if (length = same ? length + 1 : 1; length == shortestRun) {
                runs[value].push_back(at);
            }
        }
    }
    return runs;
}

/// Few of the pixels along the area have it on three or four sides.
bool hasCleanOutline(const cv::Mat1b& area) {
    constexpr int raggedOneIn = 20;
    cv::Mat1b sides;
    cv::filter2D(area & 1, sides, -1, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}), {-1, -1}, 0,
                 cv::BORDER_CONSTANT);
    sides.setTo(0, area);
    return cv::countNonZero(sides) > std::int64_t{raggedOneIn} * cv::countNonZero(sides > 2);
}

bool leavesConvexRest(const cv::Mat1b& area) {
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(~area, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    if (outlines.size() != 1) {
        return false;
    }
    std::vector<cv::Point> hull;
    cv::convexHull(outlines.front(), hull);
    return cv::contourArea(hull) - cv::contourArea(outlines.front()) < cv::arcLength(hull, true) / 2;
}

bool isBrightest(const PixelValue& value, const Image& image) {
    for (int channel = 0; channel < image.pictureChannels(); ++channel) {
        if (cv::countNonZero(asMat(image, channel) > value[channel]) > 0) {
            return false;
        }
    }
    return true;
}

Mask unlessAll(const cv::Mat1b& area) {
    return area.empty() || cv::countNonZero(area) == area.rows * area.cols ? Mask() : toMask(area);
}

} // namespace

EdgeAreas edgeAreasOf(const Image& image) {
    constexpr std::size_t mostValues = 4; // One for each edge. With more, it is a smooth picture in few levels.
    const std::map<PixelValue, std::vector<cv::Point>> runs = edgeRuns(image);
    cv::Mat1b padding;
    cv::Mat1b highlights;
    for (const auto& [value, seeds] : runs.size() <= mostValues ? runs : decltype(runs)()) {
        cv::Mat1b area(image.height(), image.width(), 255);
        for (int channel = 0; channel < image.pictureChannels(); ++channel) {
            area &= asMat(image, channel) == value[channel];
        }
        for (const cv::Point seed : seeds) {
            if (area(seed) == 255) {
                cv::floodFill(area, seed, 1);
            }
        }
        if (area = area == 1; hasCleanOutline(area)) {
            cv::Mat1b& kind = isBrightest(value, image) && !leavesConvexRest(area) ? highlights : padding;
            kind = kind.empty() ? area : cv::Mat1b(kind | area);
        }
    }
    return {unlessAll(padding), unlessAll(highlights)};
}

} // namespace patchlab
