#include "core/blur/lamps.h"

#include "core/image/gaps.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {

std::optional<Lamps> lampsIn(const Stack& pilot, const cv::Mat1f& clipped, float top, float black,
                             const cv::Mat1f& sigmas, const Convolution& blur, const Progress& progress) {
    constexpr double clippedShare = 0.2; // A place may be a lamp if so much of its light is clipped.
    const cv::Mat1b candidates = cv::countNonZero(clipped) > 0 ? blur.gathered(clipped) > clippedShare : cv::Mat1b();
    if (candidates.empty() || cv::countNonZero(candidates) == 0) {
        return std::nullopt;
    }
    constexpr int steps = 14;
    const float least = (top - black) / 256; // Keeps the ratios finite.
    const cv::Mat1f seen = cv::max(pilot.values - black, least);
    cv::Mat1f scene = seen.clone();
    cv::Mat1f ahead = seen.clone();
    for (int step = 0; step < steps; ++step) {
        cv::Mat1f ratios = blur.blurred(ahead);
        forEachRow(ratios.rows, progress, [&](int y) {
            rowOf(ratios, y) = (rowOf(seen, y) / rowOf(ratios, y).max(least / 4)).max(rowOf(clipped, y));
        });
        ratios = blur.gathered(ratios);
        // Each step goes on along the last, which takes a third of the steps (Biggs and Andrews 1997).
        const float momentum = static_cast<float>(step) / static_cast<float>(step + 3);
        forEachRow(ratios.rows, progress, [&](int y) {
            const Eigen::ArrayXf next = (rowOf(ahead, y) * rowOf(ratios, y)).max(least / 256);
            rowOf(ahead, y) = next * ((next / rowOf(scene, y)).log() * momentum).exp();
            rowOf(scene, y) = next;
        });
    }
    Lamps lamps{cv::max(scene + (black - top), 0)};
    lamps.light.setTo(0, ~candidates);
    lamps.glare = blur.blurred(lamps.light);
    constexpr double doubt = 0.1; // The share of a lamp's light that may be wrong, or a pixel out of place.
    const Stack wider =
        Stack{lamps.light, pilot.depth}.eachSlice([](int, cv::Mat1f& slice) { cv::dilate(slice, slice, cv::Mat()); });
    const cv::Mat1f errors = doubt * blur.blurred(wider.values) / sigmas;
    lamps.trust = 1 / (1 + errors.mul(errors));
    return lamps;
}

Stack withoutGlare(const Stack& pilot, const cv::Mat1f& trust) {
    return pilot.eachSlice([&](int z, cv::Mat1f& slice) {
        const cv::Mat1f share = Stack{trust, pilot.depth}.slice(z);
        cv::Mat1f filled = slice.clone();
        if (const cv::Mat1b lit = share < 0.5; cv::countNonZero(~lit) > 0) {
            fillGaps(filled, lit);
        }
        slice = filled + share.mul(slice - filled);
    });
}

} // namespace patchlab
