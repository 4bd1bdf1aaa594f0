#include "core/image/planes.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace patchlab {

Grid toGrid(const cv::Mat1f& plane) {
    Grid grid(plane.rows, plane.cols);
    plane.copyTo(asMat(grid));
    return grid;
}

Grid finitePlane(const Image& image, int channel, const Region& region) {
    const cv::Mat1f source = asMat(image, channel)(asRect(region));
    Grid plane = toGrid(source);
    if (std::isfinite(cv::sum(source)[0])) {
        return plane;
    }
    const cv::Mat1b finite = cv::abs(source) <= std::numeric_limits<float>::max();
    const double overallMean = cv::mean(source, finite)[0];
    for (int y = 0; y < source.rows; ++y) {
        for (int x = 0; x < source.cols; ++x) {
            if (finite(y, x) == 0) {
                const cv::Rect around = cv::Rect(x - 2, y - 2, 5, 5) & cv::Rect({}, source.size());
                const bool isolated = cv::countNonZero(finite(around)) == 0;
                plane.row(y)[x] =
                    static_cast<float>(isolated ? overallMean : cv::mean(source(around), finite(around))[0]);
            }
        }
    }
    return plane;
}

std::vector<Grid> brightnessPlanes(const Image& image, const Region& region) {
    std::vector<Grid> planes;
    if (image.info().rgb) {
        cv::Mat1f luma = asMat(planes.emplace_back(finitePlane(image, 0, region)));
        cv::addWeighted(luma, 0.299, asMat(finitePlane(image, 1, region)), 0.587, 0, luma);
        cv::scaleAdd(asMat(finitePlane(image, 2, region)), 0.114, luma, luma);
    }
    for (int channel = image.info().rgb ? 3 : 0; channel < image.pictureChannels(); ++channel) {
        planes.push_back(finitePlane(image, channel, region));
    }
    return planes;
}

bool hasColour(const Image& image) {
    const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return image.info().rgb && !(std::ranges::equal(image.plane(0), image.plane(1), same) &&
                                 std::ranges::equal(image.plane(0), image.plane(2), same));
}

} // namespace patchlab
