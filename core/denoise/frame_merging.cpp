#include "core/denoise/frame_merging.h"

#include "core/denoise/frame_matching.h"
#include "core/denoise/motion.h"
#include "core/denoise/pooling.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Sums of weighted neighbours.
struct FrameSums {
    std::vector<cv::Mat1f> differences; ///< From the frame, for each plane.
    cv::Mat1f weights;
    cv::Mat1f squaredWeights; ///< Each times the variance that its neighbour does not share.
    cv::Mat1f events;         ///< The weight that they lost through an event, where their detail fits.
};

/// `share` of a match goes into the sums, and its weights are returned.
cv::Mat1f addMatch(const Match& match, const cv::Mat1f& share, const NeighbourNoise& noise, FrameSums& sums) {
    const cv::Mat1f weights = match.weights.mul(share, 1 / noise.variance);
    cv::accumulateProduct(match.events, share, sums.events);
    for (std::size_t i = 0; i < sums.differences.size(); ++i) {
        cv::accumulateProduct(weights, asMat(match.differences[i]), sums.differences[i]);
    }
    return weights;
}

FrameSums sumSide(const FrameMatcher& matcher, const MotionFinder& motion, std::size_t planes, const FrameSides& sides,
                  int side, const Progress& progress) {
    const cv::Size size = matcher.guide().size();
    const auto zeros = [&] { return cv::Mat1f(size, 0); };
    FrameSums sums{std::vector<cv::Mat1f>(planes), zeros(), zeros(), zeros()};
    std::ranges::generate(sums.differences, zeros);
    constexpr double clearGain = 0.01; // Of the misfit, whose noise is about 0.2.
    constexpr double clearShare = 0.9;
    constexpr double withinReach = 0.75; // In pixels. The drift finds the rest by itself.
    constexpr double smallThing = 8;     // Pixels. Unless one of this size has lost more weight, nothing has moved.
    constexpr double plainLoss = 0.6;
    cv::Mat2f flow;
    cv::Mat2f drift = cv::Mat2f::zeros(size);
    for (int index = 0; const NeighbourNoise& noise : sides.noise.at(side)) {
        progress.throwIfStopped();
        const std::vector<Grid> others = sides.planesOf(side, index);
        const cv::Mat1f other = matcher.guideOf(others.front());
        const double further = index == 0 ? 1 : (index + 1.0) / index;
        flow = motion.motionTo(other, index == 0 ? flow : cv::Mat2f(further * flow));
        // The scene goes on as it went, unless most of it fits the commonest motion better.
        drift = further * drift;
        if (const cv::Mat2f jump = commonest(flow, size);
            cv::norm(jump, drift, cv::NORM_INF) > withinReach &&
            medianOf(matcher.misfitOf(other, jump) - matcher.misfitOf(other, drift)) < -clearGain) {
            drift = jump;
        }
        drift = motion.driftTo(other, drift);
        // The motion has more freedom and would also fit the noise, so it serves only where the drift does not.
        const double nearness = nearnessOfFrame(index++);
        const Match drifting = matcher.matchOf(others, drift, noise);
        cv::Mat1f chosen = zeros();
        cv::Mat1f weights = zeros();
        if (cv::norm(widelyBlurred(1 - drifting.weights, smallThing), cv::NORM_INF) > plainLoss) {
            const Match moving = matcher.matchOf(others, flow, noise);
            chosen = nearness * (1 - drifting.weights);
            chosen.setTo(0, moving.misfit >= clearShare * drifting.misfit);
            weights = addMatch(moving, chosen, noise, sums);
        }
        weights += addMatch(drifting, nearness - chosen, noise, sums);
        sums.weights += weights;
        sums.squaredWeights += weights.mul(weights, noise.variance - noise.shared);
    }
    return sums;
}

} // namespace

MergedFrame mergeFrames(std::vector<Grid> planes, const FrameSides& sides, int pair, const Spectrum& spectrum,
                        const cv::Mat1f& factors, const Progress& progress) {
    std::array<FrameSums, 2> sums;
    const FrameMatcher matcher(planes, spectrum, factors);
    const MotionFinder motion(matcher.guide());
    parallelFor(2, progress, [&](int side) {
        sums.at(side) = sumSide(matcher, motion, planes.size(), sides, pair + side, progress);
    });
    MergedFrame merged{.others = sums[0].weights + sums[1].weights};
    double shared = 0; // What any two of the frames have in common, on average.
    for (const int side : {pair, pair + 1}) {
        for (int index = 0; const NeighbourNoise& noise : sides.noise.at(side)) {
            const double nearness = nearnessOfFrame(index++);
            merged.mostOthers += nearness;
            shared = std::lerp(shared, noise.shared, nearness / merged.mostOthers);
        }
    }
    const cv::Mat1f total = merged.others + 1;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        merged.own.push_back(toGrid(-(sums[0].differences[i] + sums[1].differences[i]) / total));
        asMat(planes[i]) -= asMat(merged.own[i]);
    }
    merged.mean = std::move(planes);
    const cv::Mat1f squares = sums[0].squaredWeights + sums[1].squaredWeights;
    merged.meanVariance = shared + (1 - shared + squares) / total.mul(total);
    merged.ownVariance = (merged.others.mul(merged.others, 1 - shared) + squares) / total.mul(total);
    constexpr double plainEvent = 2.5; // About what the neighbours on one side weigh.
    merged.events = cv::min((sums[0].events + sums[1].events) / plainEvent, 1);
    return merged;
}

} // namespace patchlab
