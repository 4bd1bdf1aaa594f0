#include "core/denoise/frame_merging.h"

#include "core/denoise/flattening.h"
#include "core/denoise/motion.h"
#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The frequencies between two Gaussian blurs, and the window over which their energy is averaged.
struct DetailBand {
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
        const cv::Mat1f band = widelyBlurred(plane, fine) - widelyBlurred(plane, coarse);
        return widelyBlurred(band.mul(band), window);
    }
};

/// The first finds edges that are out of place, and the second, over a wide area, faint things that do not belong.
/// The finest frequencies hold mostly noise, and a change in the coarsest, such as flicker or bleaching, does no harm.
constexpr std::array<DetailBand, 2> detailBands{{{0.8, 4, 5, 0.05, 0.8}, {2, 10, 16, 0.1, 0.7}}};

/// From 0 up, where the difference of two frames holds a spot that is no noise: an event in one of them, which must not
/// leak into the other.
cv::Mat1f eventsIn(const cv::Mat1f& difference, double variance) {
    constexpr DetailBand cells{2.5, 12};
    constexpr double chance = 7.5; // Variances.
    constexpr double ramp = 4;
    const cv::Mat1f spots = widelyBlurred(difference, cells.fine) - widelyBlurred(difference, cells.coarse);
    // Where the frames differ all around, as the slices of a volume do, an event must stand out from that.
    constexpr double meanToDeviation = 1.1; // 1.25, less what the events themselves add.
    const cv::Mat1f usual =
        cv::max(meanToDeviation * widelyBlurred(cv::abs(spots), 2 * cells.coarse), std::sqrt(variance * cells.noise()));
    const cv::Mat1f heights = spots / usual;
    cv::Mat1f excess = cv::max(heights.mul(heights, 1 / ramp) - chance / ramp, 0);
    cv::dilate(excess, excess, cv::Mat::ones(7, 7, CV_8U));
    return excess;
}

cv::Mat1f falling(const cv::Mat1f& mismatch) {
    cv::Mat1f weights;
    cv::exp(mismatch.mul(mismatch, -1), weights);
    return weights;
}

/// In frames. A scene changes by more than can be detected in noise, so the weights also fall with the distance.
constexpr double frameReach = 3.8;

double nearnessAt(int index) {
    return std::exp(-std::pow((index + 1) / frameReach, 2));
}

/// Sums of weighted neighbours.
struct FrameSums {
    std::vector<cv::Mat1f> differences; ///< From the frame, for each plane.
    cv::Mat1f weights;
    cv::Mat1f squaredWeights; ///< Each times the variance that its neighbour does not share.
    cv::Mat1f events;         ///< The weight that they lost through an event, where their detail fits.
};

class FrameMerger {
public:
    FrameMerger(const std::vector<Grid>& planes, const Spectrum& spectrum, cv::Mat1f field)
        : planes_(planes), flattening_(spectrum, 0), field_(std::move(field)), guide_(guideOf(planes.front())),
          motion_(guide_) {
        for (std::size_t i = 0; i < tolerances_.size(); ++i) {
            const DetailBand band = detailBands[i];
            const cv::Mat1f detail = band.energyOf(guide_) / field_.mul(field_) - band.noise();
            tolerances_[i] = band.detailShare * cv::max(detail, 0) + band.noiseShare * band.noise();
        }
    }

    [[nodiscard]] FrameSums sumSide(const FrameSides& sides, int side, const Progress& progress) const {
        const auto zeros = [&] { return cv::Mat1f(guide_.size(), 0); };
        FrameSums sums{std::vector<cv::Mat1f>(planes_.size()), zeros(), zeros(), zeros()};
        std::ranges::generate(sums.differences, zeros);
        constexpr double clearGain = 0.01; // Of the misfit, whose noise is about 0.2.
        constexpr double clearShare = 0.8;
        constexpr double withinReach = 0.75; // In pixels. The drift finds the rest by itself.
        cv::Mat2f flow;
        cv::Mat2f drift = cv::Mat2f::zeros(guide_.size());
        for (int index = 0; index < std::ssize(sides.noise.at(side)); ++index) {
            progress.throwIfStopped();
            const std::vector<Grid> others = sides.planesOf(side, index);
            const cv::Mat1f other = guideOf(others.front());
            const double further = index == 0 ? 1 : (index + 1.0) / index;
            flow = motion_.motionTo(other, index == 0 ? flow : cv::Mat2f(further * flow));
            // The scene goes on as it went, unless most of it fits the commonest motion better.
            drift = further * drift;
            if (const cv::Mat2f jump = commonest(flow, guide_.size());
                cv::norm(jump, drift, cv::NORM_INF) > withinReach &&
                medianOf(misfitOf(other, jump) - misfitOf(other, drift)) < -clearGain) {
                drift = jump;
            }
            drift = motion_.driftTo(other, drift);
            // The motion has more freedom and would also fit the noise, so it must be clearly better.
            cv::Mat2f sources = sourcesOf(drift, guide_.size());
            sourcesOf(flow, guide_.size()).copyTo(sources, misfitOf(other, flow) < clearShare * misfitOf(other, drift));
            add(others, sources, nearnessAt(index), sides.noise.at(side)[index], sums);
        }
        return sums;
    }

private:
    /// With white noise of deviation 1.
    [[nodiscard]] cv::Mat1f guideOf(const Grid& plane) const {
        return asMat(flattening_.flattened(plane)) / flattening_.sigma();
    }

    [[nodiscard]] cv::Mat1f misfitOf(const cv::Mat1f& other, const cv::Mat2f& flow) const {
        cv::Mat1f moved;
        cv::remap(other, moved, sourcesOf(flow, guide_.size()), {}, cv::INTER_CUBIC, cv::BORDER_REFLECT);
        return detailBands[0].energyOf(moved - guide_);
    }

    void add(const std::vector<Grid>& others, const cv::Mat2f& sources, double nearness, const NeighbourNoise& noise,
             FrameSums& sums) const {
        std::vector<Grid> differences(others.size(), Grid(guide_.rows, guide_.cols));
        for (std::size_t i = 0; i < others.size(); ++i) {
            cv::remap(asMat(others[i]), asMat(differences[i]), sources, {}, cv::INTER_LANCZOS4, cv::BORDER_REFLECT);
            asMat(differences[i]) -= asMat(planes_[i]);
        }
        const cv::Mat1f difference = guideOf(differences.front()) / field_;
        const double variance = 1 + noise.variance - 2 * noise.shared;
        std::array<cv::Mat1f, detailBands.size()> fits;
        for (std::size_t i = 0; i < fits.size(); ++i) {
            const DetailBand band = detailBands[i];
            fits[i] = falling(cv::max(band.energyOf(difference) - variance * band.noise(), 0) /
                              (tolerances_[i] * (variance / 2)));
        }
        const cv::Mat1f calm = falling(eventsIn(difference, variance));
        sums.events += fits[0].mul(1 - calm, nearness).mul(fits[1]);
        cv::Mat1f weights = calm.mul(fits[0].mul(fits[1]), nearness / noise.variance);
        constexpr double feather = 2;
        cv::Mat1b inside;
        cv::inRange(sources, cv::Scalar(-0.5, -0.5), cv::Scalar(guide_.cols - 0.5, guide_.rows - 0.5), inside);
        weights.setTo(0, ~inside);
        cv::GaussianBlur(weights, weights, {}, feather);
        for (std::size_t i = 0; i < others.size(); ++i) {
            cv::accumulateProduct(weights, asMat(differences[i]), sums.differences[i]);
        }
        sums.weights += weights;
        sums.squaredWeights += weights.mul(weights, noise.variance - noise.shared);
    }

    const std::vector<Grid>& planes_;
    Flattening flattening_;
    cv::Mat1f field_;
    cv::Mat1f guide_;
    MotionFinder motion_;
    std::array<cv::Mat1f, 2>
        tolerances_; ///< In each band, the mismatch at which a neighbour's weight has fallen to 1/e.
};

} // namespace

MergedFrame mergeFrames(std::vector<Grid> planes, const FrameSides& sides, int pair, const Spectrum& spectrum,
                        const cv::Mat1f& factors, const Progress& progress) {
    std::array<FrameSums, 2> sums;
    const FrameMerger merger(planes, spectrum, factors);
    parallelFor(2, progress, [&](int side) { sums.at(side) = merger.sumSide(sides, pair + side, progress); });
    MergedFrame merged{.others = sums[0].weights + sums[1].weights};
    double shared = 0; // What any two of the frames have in common, on average.
    for (const int side : {pair, pair + 1}) {
        for (int index = 0; const NeighbourNoise& noise : sides.noise.at(side)) {
            const double nearness = nearnessAt(index++);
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
