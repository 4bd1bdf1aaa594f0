#include "core/noise/transform/darkening.h"

#include "core/image/planes.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// The median less the mean, in deviations, at a mean of `height` deviations above black. Far from black it is
/// (γ − 1)/(2·height). Near it, cutting the noise off lifts the mean as much as the curve lowers it.
double darkeningAt(double height) {
    constexpr double gamma = 2.2;
    return height > 1 ? (gamma - 1) / 2 * (height - 1) / (height * height) : 0;
}

} // namespace

double darkeningOf(const Image& image, std::span<const StableRegion> windows, std::span<const ChannelNoise> noise) {
    constexpr double groundWidth = 2.5; // Wider than a grain.
    constexpr double textured = 2;      // Times the noise's variance. Print and twigs have a dark tail too.
    constexpr double rounding = 0.15;   // In deviations: a residual's sign is rounded off, so that it has a slope.
    const EvenFilter blur = gaussianFilter(groundWidth, cvRound(3 * groundWidth));
    double pull = 0;
    double slope = 0;
    for (const StableRegion& window : windows) {
        for (int channel = 0; channel < std::ssize(noise); ++channel) {
            const Grid plane = finitePlane(image, channel, window.region);
            const Grid ground = convolved(plane, blur);
            const cv::Mat1f residual = asMat(plane) - asMat(ground);
            const Grid energy = convolved(toGrid(residual.mul(residual)), blur);
            for (int y = 0; y < residual.rows; y += 2) {
                for (int x = 0; x < residual.cols; x += 2) {
                    const double sigma = sigmaAt(noise[channel], ground.row(y)[x]);
                    if (window.setAside[channel](y, x) == 0 && energy.row(y)[x] < textured * sigma * sigma) {
                        const double expected = darkeningAt((ground.row(y)[x] + image.info().offset) / sigma);
                        const double rise = residual(y, x) / sigma;
                        const double size = std::sqrt(rise * rise + rounding * rounding);
                        pull += expected * (rise / size);
                        slope += expected * expected * rounding * rounding / (size * size * size);
                    }
                }
            }
        }
    }
    constexpr double byChance = 0.2;
    const double share = pull / slope; // One of Newton's steps towards the median.
    return share > byChance ? std::min(share, 1.0) : 0;
}

void undoDarkening(double share, const ChannelNoise& noise, double black, const Levels& levels, const cv::Mat1f& noisy,
                   cv::Mat1f means) {
    constexpr int steps = 1023;
    constexpr double leastRemoved = 0.25; // Of the variance. Chance seldom leaves a noisy place with less.
    std::array<cv::Vec2f, steps + 1> table;
    for (int i = 0; i <= steps; ++i) {
        const double level = std::lerp(levels.lowest, levels.highest, 1.0 * i / steps);
        const double sigma = sigmaAt(noise, level);
        const double lift = std::min(share * sigma * darkeningAt((level - black) / sigma), levels.highest - level);
        table.at(i) = cv::Vec2d(lift, lift / (leastRemoved * sigma * sigma));
    }
    cv::Mat1f removed = noisy - means;
    cv::patchNaNs(removed);
    cv::sqrBoxFilter(removed.clone(), removed, CV_32F, {5, 5});
    const auto lowest = static_cast<float>(levels.lowest);
    const auto scale = static_cast<float>(steps / (levels.highest - levels.lowest));
    forEachRow(means.rows, {}, [&](int y) {
        for (int x = 0; x < means.cols; ++x) {
            if (const float place = (means(y, x) - lowest) * scale;
                place > 0 && place < steps && means(y, x) != noisy(y, x)) {
                const cv::Vec2f& lift = table[static_cast<int>(place) + 1];
                means(y, x) += std::min(lift[0], lift[1] * removed(y, x));
            }
        }
    });
}

} // namespace patchlab
