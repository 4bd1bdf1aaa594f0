#include "core/image/gaps.h"

#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

std::vector<cv::Point> pointsOf(const cv::Mat1b& mask) {
    std::vector<cv::Point> points;
    if (cv::countNonZero(mask) > 0) { // Much quicker than the search.
        cv::findNonZero(mask, points);
    }
    return points;
}

} // namespace

bool mayHaveGaps(const Image& image, int channel, const Region& region) {
    const cv::Mat1f part = asMat(image, channel)(asRect(region));
    bool found = image.info().alpha || image.info().noData;
    for (int y = 0; y < part.rows && !found; ++y) {
        found = !(rowOf(part, y).abs().sum() <= largestMeasurement);
    }
    return found;
}

cv::Mat1b gapsOf(const Image& image, int channel, const Region& region) {
    const DataTest hasData(image, channel);
    cv::Mat1b gaps(region.height, region.width, std::uint8_t{0});
    if (!mayHaveGaps(image, channel, region)) {
        return gaps;
    }
    for (int y = 0; y < region.height; ++y) {
        const std::size_t first = std::size_t{1} * (region.y + y) * image.width() + region.x;
        std::uint8_t* row = gaps[y];
        for (int x = 0; x < region.width; ++x) {
            row[x] = hasData(first + x) ? 0 : 255;
        }
    }
    return gaps;
}

cv::Mat1b gapsOf(const Image& image, const Region& region) {
    cv::Mat1b gaps = gapsOf(image, 0, region);
    for (int channel = 1; channel < image.pictureChannels(); ++channel) {
        gaps |= gapsOf(image, channel, region);
    }
    return gaps;
}

cv::Mat1f halvedAround(const cv::Mat1f& plane, cv::Mat1b& gaps) {
    cv::Mat1f half((plane.rows + 1) / 2, (plane.cols + 1) / 2);
    cv::Mat1b halfGaps(half.size());
    for (int y = 0; y < half.rows; ++y) {
        // An odd size has its last row or column twice, which leaves the mean as it is.
        const int below = std::min(2 * y + 1, plane.rows - 1);
        const std::array<const float*, 2> values{plane[2 * y], plane[below]};
        const std::array<const std::uint8_t*, 2> missing{gaps[2 * y], gaps[below]};
        for (int x = 0; x < half.cols; ++x) {
            float quarters = 0; // Their sum cannot overflow.
            int count = 0;
            for (const int column : {2 * x, std::min(2 * x + 1, plane.cols - 1)}) {
                for (int row = 0; row < 2; ++row) {
                    quarters += missing[row][column] == 0 ? values[row][column] / 4 : 0;
                    count += missing[row][column] == 0 ? 1 : 0;
                }
            }
            half[y][x] = quarters * (4.0F / static_cast<float>(std::max(1, count)));
            halfGaps[y][x] = count == 0 ? 255 : 0;
        }
    }
    gaps = halfGaps;
    return half;
}

void mirrorIntoGaps(cv::Mat1f plane, const cv::Mat1b& gaps) {
    const std::vector<cv::Point> points = pointsOf(gaps);
    if (points.empty() || points.size() == gaps.total()) {
        return;
    }
    const std::vector<cv::Point> known = pointsOf(gaps == 0);
    cv::Mat1f distances;
    cv::Mat1i nearest; // Counts the known pixels from 1, row by row.
    cv::distanceTransform(gaps, distances, nearest, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
    for (const cv::Point point : points) {
        const cv::Point source = 2 * known.at(nearest(point) - 1) - point;
        if (source.inside({{}, gaps.size()}) && gaps(source) == 0) {
            plane(point) = plane(source);
        }
    }
}

void fillGaps(cv::Mat1f plane, const cv::Mat1b& gaps) {
    const std::vector<cv::Point> points = pointsOf(gaps);
    if (points.empty()) {
        return;
    }
    cv::Mat1b halfGaps = gaps;
    const cv::Mat1f half = halvedAround(plane, halfGaps);
    if (half.total() > 1) {
        fillGaps(half, halfGaps);
    }
    for (const cv::Point point : points) {
        plane(point) = half(point.y / 2, point.x / 2);
    }
    // A few sweeps of Laplace's equation smooth the cells away.
    constexpr int sweeps = 4;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (const auto [x, y] : points) {
            plane(y, x) = plane(std::max(y - 1, 0), x) / 4 + plane(std::min(y + 1, plane.rows - 1), x) / 4 +
                          plane(y, std::max(x - 1, 0)) / 4 + plane(y, std::min(x + 1, plane.cols - 1)) / 4;
        }
    }
}

} // namespace patchlab
