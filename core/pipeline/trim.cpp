#include "core/pipeline/stages.h"

#include "core/image/planes.h"
#include "core/noise/spectrum.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr int tailWindow = 63;
constexpr double deepestTail = 10; // In deviations. What lies deeper is a thing, or a dead pixel.

/// 255 where single pixels lie far below all their neighbours much more often than chance has it, and than others lie
/// above theirs, as texture would.
cv::Mat1b darkTailed(const cv::Mat1f& plane, double sigma) {
    constexpr double apart = 2.5;
    constexpr double leastShare = 0.008; // Twenty times that of Gaussian noise, which a σ read too low does not reach.
    constexpr double lopsided = 4;
    const cv::Mat1b ring = (cv::Mat1b(3, 3) << 1, 1, 1, 1, 0, 1, 1, 1, 1);
    std::array<cv::Mat1f, 2> shares;
    for (const int operation : {cv::MORPH_ERODE, cv::MORPH_DILATE}) {
        cv::Mat1f bound;
        cv::morphologyEx(plane, bound, operation, ring);
        cv::Mat1b lone;
        cv::inRange(operation == cv::MORPH_ERODE ? bound - plane : plane - bound, apart * sigma, deepestTail * sigma,
                    lone);
        cv::boxFilter(lone, shares.at(operation), CV_32F, {tailWindow, tailWindow});
    }
    return (shares[0] > 255 * leastShare) & (shares[0] > lopsided * shares[1]);
}

/// What is cut off is spread over the window, so that the mean stays.
void trimTail(Grid& grid, const cv::Mat1b& where, double sigma) {
    constexpr double keptDepth = 2;
    const cv::Mat1f plane = asMat(grid);
    cv::Mat1f median;
    cv::medianBlur(plane, median, 3);
    cv::Mat1f excess = cv::max(median - plane - keptDepth * sigma, 0);
    excess.setTo(0, ~where | (excess > deepestTail * sigma));
    plane += excess;
    cv::blur(excess, excess, {tailWindow, tailWindow});
    plane -= excess;
}

} // namespace

/// Dark frames and charge traps give a sensor's noise a tail of black pixels. No optics draw those, but a dictionary
/// would learn them. Bright ones may be stars or photons, and stay.
void trimStage(Tile& tile) {
    const double sigma = std::sqrt(pixelVariance(tile.noise.front().spectrum));
    constexpr float leastStrength = 0.5F; // Below this, most of the noise is meant to stay.
    const cv::Mat1b where =
        tile.planes.size() == 1 && !tile.page.noise.subject.xTrans() && tile.noise.front().strength >= leastStrength
            ? darkTailed(asMat(tile.planes.front()), sigma)
            : cv::Mat1b();
    if (!where.empty() && cv::countNonZero(where) > 0) {
        cv::dilate(where, where, cv::Mat::ones(tailWindow, tailWindow, CV_8U));
        trimTail(tile.planes.front(), where, sigma);
        tile.sides.planesOf = [planesOf = tile.sides.planesOf, where, sigma](int side, int index) {
            std::vector<Grid> planes = planesOf(side, index);
            trimTail(planes.front(), where, sigma);
            return planes;
        };
    }
    passOn(tile);
}

} // namespace patchlab
