#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <algorithm>
#include <cmath>

namespace patchlab {

Grid toGrid(const cv::Mat1f& plane) {
    Grid grid(plane.rows, plane.cols);
    plane.copyTo(asMat(grid));
    return grid;
}

void fillGaps(cv::Mat1f plane, const cv::Mat1b& gaps, float fallback) {
    for (int y = 0; y < plane.rows; ++y) {
        for (int x = 0; x < plane.cols; ++x) {
            if (gaps(y, x) == 0) {
                continue;
            }
            const cv::Rect around = cv::Rect(x - 2, y - 2, 5, 5) & cv::Rect({}, plane.size());
            double sum = 0;
            int count = 0;
            for (int row = around.y; row < around.br().y; ++row) {
                for (int column = around.x; column < around.br().x; ++column) {
                    sum += gaps(row, column) == 0 ? plane(row, column) : 0;
                    count += gaps(row, column) == 0 ? 1 : 0;
                }
            }
            plane(y, x) = count == 0 ? fallback : static_cast<float>(sum / count);
        }
    }
}

Grid finitePlane(const Image& image, int channel, const Region& region) {
    const cv::Mat1f source = asMat(image, channel)(asRect(region));
    Grid plane = toGrid(source);
    if (!(cv::norm(source, cv::NORM_L1) <= largestMeasurement)) {
        const cv::Mat1b finite = cv::abs(source) <= largestMeasurement;
        fillGaps(asMat(plane), ~finite, static_cast<float>(cv::mean(source, finite)[0]));
    }
    return plane;
}

std::vector<Grid> brightnessPlanes(const Image& image, const Region& region, const Progress& progress) {
    std::vector<Grid> planes;
    if (image.info().rgb) {
        const cv::Mat1f luma = asMat(planes.emplace_back(region.height, region.width));
        constexpr int bandHeight = 64;
        parallelFor(divideRoundingUp(region.height, bandHeight), progress.silent(), [&](int index) {
            const cv::Rect rows = cv::Rect(0, index * bandHeight, region.width, bandHeight) & cv::Rect({}, luma.size());
            const Region band = asRegion(rows + asRect(region).tl());
            for (int channel = 0; const double weight : {0.299, 0.587, 0.114}) {
                cv::scaleAdd(asMat(finitePlane(image, channel++, band)), weight, luma(rows), luma(rows));
            }
        });
    }
    for (int channel = image.info().rgb ? 3 : 0; channel < image.pictureChannels(); ++channel) {
        progress.throwIfStopped();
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
