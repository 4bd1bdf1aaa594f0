#include "core/denoise/pooling.h"

#include "core/denoise/windows.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

cv::Mat1f pooledOver(const cv::Mat1f& plane, float width) {
    const int side = 2 * poolingReach(width) + 1;
    cv::Mat1f pooled;
    cv::GaussianBlur(plane, pooled, {side, side}, width, width, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    return pooled;
}

/// The weight of a Gaussian's middle. The sum of its squared weights is half of that.
double middleWeight(float width) {
    return 1 / (2 * CV_PI * width * width);
}

} // namespace

float poolingWidth(std::span<const StableRegion> windows, double frames) {
    std::pair<double, float> best(INFINITY, 0);
    for (const float width : {1.0F, 1.2F, 1.4F, 1.7F, 2.0F, 2.4F, 2.8F, 4.0F, 5.6F, 8.0F, 11.0F}) {
        double error = 0;
        for (const StableRegion& window : windows) {
            const cv::Mat1f known(~unusableIn(window) / 255);
            const cv::Mat1f plane = asMat(window.planes.front()).mul(known);
            const cv::Mat1f others = (pooledOver(plane, width) - middleWeight(width) * plane) /
                                     cv::max(pooledOver(known, width) - middleWeight(width), middleWeight(width));
            error += cv::norm(plane, others.mul(known), cv::NORM_L2SQR);
        }
        // The error is nearly all noise: the pixel's own, and the share that the others bring. That share gives way to
        // what the whole blur leaves of so many frames.
        const double middle = middleWeight(width);
        const double ofOthers = (middle / 2 - middle * middle) / std::pow(1 - middle, 2);
        best = std::min(best, {error * (1 + middle / 2 / frames) / (1 + ofOthers), width});
    }
    return best.second;
}

double nearnessOfFrame(int index) {
    constexpr double frameReach = 3.8;
    return std::exp(-std::pow((index + 1) / frameReach, 2));
}

void takePooled(std::span<const cv::Mat1f> planes, std::span<const double> weights, const ChannelNoise& noise,
                float width, double share, cv::Mat1f clean) {
    const auto meanOf = [&](std::size_t count) {
        cv::Mat1f sums(clean.size(), 0);
        cv::Mat1f total(clean.size(), 0);
        for (std::size_t i = 0; i < count; ++i) {
            const cv::Mat1f missed = planes[i] - clean;
            const cv::Mat1b known = cv::abs(missed) < INFINITY;
            cv::add(sums, missed * weights[i], sums, known);
            cv::add(total, weights[i], total, known);
        }
        return cv::Mat1f(pooledOver(sums, width) / cv::max(pooledOver(total, width), 1e-6));
    };
    const cv::Mat1f own = meanOf(1);
    const cv::Mat1f all = planes.size() > 1 ? meanOf(planes.size()) : own;
    const double photon = photonOf(noise);
    for (int i = 0; i < clean.rows * clean.cols; ++i) {
        const auto [y, x] = std::div(i, clean.cols);
        const double counts = std::pow(sigmaAt(noise, clean(y, x) + std::max(own(y, x), all(y, x))) / photon, 2);
        // A frame that differs from the others by more than chance keeps to itself.
        const double chance = photon * std::sqrt(middleWeight(width) / 2 * (counts + middleWeight(width)));
        constexpr double plain = 4;
        const double apart = std::clamp(std::abs(all(y, x) - own(y, x)) / chance + 1 - plain, 0.0, 1.0);
        clean(y, x) += static_cast<float>(share * std::clamp(2 - counts, 0.0, 1.0) *
                                          std::lerp(double{all(y, x)}, double{own(y, x)}, apart));
    }
}

} // namespace patchlab
