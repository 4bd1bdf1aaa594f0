#include "core/denoise/frame_matching.h"

#include "core/denoise/motion.h"
#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace patchlab {
namespace {

/// The frequencies between two Gaussian blurs, and the window over which their energy is averaged.
struct DetailRing {
    double fine;
    double coarse;
    double window;
    /// A neighbour's weight falls to 1/e at a mismatch of these shares of the frame's own detail and of its noise.
    double detailShare;
    double noiseShare;

    /// The variance that white noise of deviation 1 has in it.
    [[nodiscard]] double noise() const {
        return (1 / (fine * fine) + 1 / (coarse * coarse) - 4 / (fine * fine + coarse * coarse)) /
               (4 * std::numbers::pi);
    }
    [[nodiscard]] cv::Mat1f energyOf(const cv::Mat1f& plane) const {
        const cv::Mat1f ring = widelyBlurred(plane, fine) - widelyBlurred(plane, coarse);
        return widelyBlurred(ring.mul(ring), window);
    }
};

/// The first finds edges that are out of place, and the second, over a wide area, faint things that do not belong.
/// The finest frequencies hold mostly noise, and a change in the coarsest, such as flicker or bleaching, does no harm.
constexpr std::array<DetailRing, 2> detailRings{{{0.8, 4, 5, 0.05, 0.8}, {2, 10, 16, 0.1, 0.7}}};

/// From 0 up, where the difference of two frames holds a spot that is no noise: an event in one of them, which must not
/// leak into the other.
cv::Mat1f eventsIn(const cv::Mat1f& difference, double variance) {
    constexpr DetailRing cells{2.5, 12};
    constexpr double chance = 9; // Variances.
    constexpr double ramp = 4;
    const cv::Mat1f spots = widelyBlurred(difference, cells.fine) - widelyBlurred(difference, cells.coarse);
    // Where the frames differ all around, as the slices of a volume do, an event must stand out from that.
    constexpr double meanToDeviation = 1.1; // 1.25, less what the events themselves add.
    const cv::Mat1f usual =
        cv::max(meanToDeviation * widelyBlurred(cv::abs(spots), 2 * cells.coarse), std::sqrt(variance * cells.noise()));
    const cv::Mat1f heights = spots / usual;
    // Plain events make faint ones near them likelier. Chance alone covers a ten-thousandth of a frame with such.
    constexpr double plain = 14;      // Variances.
    constexpr double crowded = 0.015; // Of the area around.
    constexpr double lowering = 5;    // Of the bar, where they are that crowded.
    const cv::Mat1f squares = heights.mul(heights);
    const cv::Mat1f company = widelyBlurred(cv::min(cv::max(squares - plain, 0), 1), 2 * cells.coarse);
    cv::Mat1f excess = cv::max((squares - chance + lowering / crowded * cv::min(company, crowded)) / ramp, 0);
    cv::dilate(excess, excess, cv::Mat::ones(7, 7, CV_8U));
    return excess;
}

/// From 0 to 1, where a difference is so plain that a few pixels show it, as at the edge of something that moves. Left
/// in, it would count against the ground all around it.
cv::Mat1f foreignIn(const cv::Mat1f& difference, double variance) {
    constexpr double width = 1.2;
    constexpr double chance = 14; // Variances.
    constexpr double ramp = 8;
    const cv::Mat1f near = widelyBlurred(difference, width);
    cv::Mat1f foreign = near.mul(near, 4 * std::numbers::pi * width * width / (variance * ramp)) - chance / ramp;
    cv::dilate(foreign, foreign, {});
    return cv::min(cv::max(foreign, 0), 1);
}

} // namespace

FrameMatcher::FrameMatcher(const std::vector<Grid>& planes, const Spectrum& spectrum, cv::Mat1f field)
    : planes_(planes), flattening_(spectrum, 0), field_(std::move(field)), guide_(guideOf(planes.front())) {
    for (std::size_t i = 0; i < tolerances_.size(); ++i) {
        const DetailRing ring = detailRings.at(i);
        const cv::Mat1f detail = ring.energyOf(guide_) / field_.mul(field_) - ring.noise();
        tolerances_.at(i) = ring.detailShare * cv::max(detail, 0) + ring.noiseShare * ring.noise();
    }
}

cv::Mat1f FrameMatcher::guideOf(const Grid& plane) const {
    const Grid flat = flattening_.idle() ? Grid() : flattening_.flattened(plane);
    return asMat(flattening_.idle() ? plane : flat) / flattening_.sigma();
}

cv::Mat1f FrameMatcher::misfitOf(const cv::Mat1f& other, const cv::Mat2f& flow) const {
    return detailRings[0].energyOf(asMat(resampled(toGrid(other), sourcesOf(flow, guide_.size()))) - guide_);
}

Match FrameMatcher::matchOf(const std::vector<Grid>& others, const cv::Mat2f& flow, const NeighbourNoise& noise) const {
    const cv::Mat2f sources = sourcesOf(flow, guide_.size());
    Match match;
    for (std::size_t i = 0; i < others.size(); ++i) {
        asMat(match.differences.emplace_back(resampled(others[i], sources))) -= asMat(planes_[i]);
    }
    cv::Mat1f difference = guideOf(match.differences.front());
    difference -= medianOf(difference); // Flicker.
    difference /= field_;
    match.misfit = detailRings[0].energyOf(difference);
    const double variance = 1 + noise.variance - 2 * noise.shared;
    const cv::Mat1f excess = eventsIn(difference, variance);
    const cv::Mat1f kept = 1 - foreignIn(difference, variance);
    cv::multiply(difference, kept, difference);
    cv::Mat1f mismatch(guide_.size(), 0); // The sum of its squares over the rings.
    for (std::size_t i = 0; i < detailRings.size(); ++i) {
        // What was left out counts as twice the noise, so that a ground full of it still fails.
        const DetailRing ring = detailRings.at(i);
        const cv::Mat1f energy = ring.energyOf(difference);
        const cv::Mat1f share = widelyBlurred(kept, ring.window);
        const auto usual = static_cast<float>(variance * ring.noise());
        for (int y = 0; y < mismatch.rows; ++y) {
            rowOf(mismatch, y) += ((rowOf(energy, y) / rowOf(share, y).max(0.01F) - usual * rowOf(share, y)).max(0) /
                                   (rowOf(tolerances_.at(i), y) * static_cast<float>(variance / 2)))
                                      .square();
        }
    }
    cv::Mat1f fit;
    cv::exp(-mismatch, fit);
    cv::exp(excess.mul(excess, -1), match.weights);
    cv::multiply(match.weights, fit, match.weights);
    match.events = fit - match.weights;
    cv::Mat1b inside;
    cv::inRange(sources, cv::Scalar(-0.5, -0.5), cv::Scalar(guide_.cols - 0.5, guide_.rows - 0.5), inside);
    match.weights.setTo(0, ~inside);
    constexpr double feather = 2;
    match.weights = widelyBlurred(match.weights, feather).mul(widelyBlurred(kept, feather / 2));
    // Where most of a scene has changed, so has the rest, by less than can be detected.
    constexpr double scene = 64;
    constexpr double enoughFitting = 0.7;
    cv::multiply(match.weights, cv::min(widelyBlurred(match.weights, scene), enoughFitting), match.weights,
                 1 / enoughFitting);
    return match;
}

} // namespace patchlab
