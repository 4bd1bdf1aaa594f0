#include "core/pipeline/stages.h"

#include "core/image/gaps.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

constexpr double fluxWidth =
    1.35; // Under a point source's, so that nine tenths of its flux stay within its own aperture.
constexpr int fluxRadius = 5;

/// The sites of a mosaic are `step` apart, and do not mix.
cv::Mat1f spreading(int step) {
    const cv::Mat1f taps = cv::getGaussianKernel(2 * fluxRadius + 1, fluxWidth, CV_32F);
    cv::Mat1f kernel = cv::Mat1f::zeros(2 * fluxRadius * step + 1, 1);
    for (int tap = 0; tap < taps.rows; ++tap) {
        kernel(tap * step) = taps(tap);
    }
    return kernel;
}

/// Each pixel shares out what it lost among those around it that have data, so nothing leaks over an edge.
void returnFlux(const Page& page, const Region& region, const cv::Mat1f& kernel, Image& result) {
    const Image given = page.givenIn(region);
    const auto spread = [&](const cv::Mat& plane) {
        cv::Mat1f all;
        cv::sepFilter2D(plane, all, CV_32F, kernel, kernel, {-1, -1}, 0, cv::BORDER_CONSTANT);
        return all;
    };
    parallelFor(given.pictureChannels(), {}, [&](int channel) {
        const cv::Mat1b known = ~gapsOf(given, channel, given.bounds());
        const cv::Mat1f clean = asMat(result, channel);
        cv::Mat1f lost = (asMat(given, channel) - clean) / spread(known & 1);
        lost.setTo(0, ~known);
        const std::vector<Levels>& levels = page.noise.subject.levels();
        const std::span own = page.noise.subject.mosaic() ? std::span(levels) : std::span(levels).subspan(channel, 1);
        const cv::Mat1f kept = cv::max(clean + spread(lost), std::ranges::min(own, {}, &Levels::lowest).lowest);
        cv::Mat1f(cv::min(kept, std::ranges::max(own, {}, &Levels::highest).highest)).copyTo(clean, known);
    });
}

} // namespace

/// Comes first and works in the file's units, so that sums are kept whatever the other stages do.
void fluxStage(Tile& tile) {
    if (!tile.options.keepFlux) {
        passOn(tile);
        return;
    }
    const cv::Mat1f kernel = spreading(tile.page.noise.subject.mosaic() ? 2 : 1);
    passOnWider(tile, widened(tile.region, fluxReach(tile), tile.input->bounds()),
                [&](const Region& region, Image& result) { returnFlux(tile.page, region, kernel, result); });
}

int fluxReach(const Tile& tile) {
    return !tile.options.keepFlux ? 0 : 2 * fluxRadius * (tile.page.noise.subject.mosaic() ? 2 : 1);
}

} // namespace patchlab
