#include "core/noise/stabilise.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

namespace patchlab {
namespace {

/// Sums of squares of stabilised values must stay inside float's range, whatever a file holds.
constexpr double largestStable = 1e9;

const cv::Matx33f opponent(0.57735027F, 0.57735027F, 0.57735027F, 0.70710678F, 0, -0.70710678F, 0.40824829F,
                           -0.81649658F, 0.40824829F);

void forEachRow(int rows, const std::function<void(int)>& body) {
    constexpr int band = 64;
    parallelFor(divideRoundingUp(rows, band), {}, [&](int index) {
        for (int y = index * band; y < std::min(rows, (index + 1) * band); ++y) {
            body(y);
        }
    });
}

void mixRow(std::vector<Grid>& planes, int y, const cv::Matx33f mix) {
    const std::array rows{planes[0].row(y), planes[1].row(y), planes[2].row(y)};
    for (int x = 0, width = planes[0].columns(); x < width; ++x) {
        const cv::Vec3f mixed = mix * cv::Vec3f(rows[0][x], rows[1][x], rows[2][x]);
        for (int i = 0; i < 3; ++i) {
            rows[i][x] = mixed[i];
        }
    }
}

float stable(const NoiseCurve& curve, float value) {
    return static_cast<float>(std::clamp(curve.stabilise(value), -largestStable, largestStable));
}

/// The inverse of a mean is less than the mean of the inverses, so restoring darkens. By how much is the local mean of
/// what the curve's tangent at the estimate misses of the noisy pixel, and that holds for any noise distribution.
/// Skewed noise also biases the estimate itself; that part is noisy, and is averaged over a wider area.
cv::Mat1f restoringBias(const Grid& denoised, const cv::Mat1f& noisy, const NoiseCurve& curve, double largestChange) {
    cv::Mat1f curved(noisy.size());
    cv::Mat1f straight(noisy.size());
    forEachRow(noisy.rows, [&](int y) {
        for (int x = 0; x < noisy.cols; ++x) {
            const double estimate = denoised.row(y)[x];
            const double change =
                std::abs(noisy(y, x)) <= largestMeasurement ? stable(curve, noisy(y, x)) - estimate : 0;
            const double limited = std::clamp(change, -largestChange, largestChange);
            straight(y, x) = static_cast<float>(curve.sigmaAt(estimate) * limited);
            curved(y, x) =
                static_cast<float>(curve.restore(estimate + limited) - curve.restore(estimate) - straight(y, x));
        }
    });
    cv::blur(straight, straight, {49, 49});
    cv::blur(curved + straight, curved, {15, 15});
    return curved;
}

} // namespace

std::vector<Grid> stabilise(const Image& image, const ChannelNoise& noise, const Region& region) {
    std::vector<Grid> planes(noise.planes());
    parallelFor(noise.planes(), {}, [&](int i) { planes[i] = finitePlane(image, noise.firstChannel + i, region); });
    forEachRow(region.height, [&](int y) {
        for (int i = 0; i < noise.planes(); ++i) {
            std::transform(planes[i].row(y), planes[i].row(y) + region.width, planes[i].row(y),
                           [curve = noise.curves[i]](float value) { return stable(curve, value); });
        }
        if (noise.planes() == 3) {
            mixRow(planes, y, opponent);
        }
    });
    return planes;
}

void restore(std::vector<Grid> denoised, const Image& image, const ChannelNoise& noise, const Region& region,
             const Region& kept, Image& output, const Region& outputRegion) {
    if (noise.planes() == 3) {
        forEachRow(region.height, [&](int y) { mixRow(denoised, y, opponent.t()); });
    }
    // Noise cannot have moved a pixel by more than this. Beside a star 10⁴ times brighter, rounding errors could.
    const double largestChange = 12 * std::ranges::max(noise.spectra, {}, &NoiseSpectrum::overall).overall();
    const cv::Rect inRegion = asRect(kept) - asRect(region).tl();
    for (int i = 0; i < noise.planes(); ++i) {
        const NoiseCurve curve = noise.curves[i];
        const cv::Mat1f noisy = asMat(image, noise.firstChannel + i)(asRect(region));
        const cv::Mat1f bias = curve.slope == 0 ? cv::Mat1f() : restoringBias(denoised[i], noisy, curve, largestChange);
        forEachRow(kept.height, [&](int row) {
            const int y = inRegion.y + row;
            for (int copy = 0; copy < noise.copies; ++copy) {
                float* to =
                    &output.at(kept.x - outputRegion.x, kept.y - outputRegion.y + row, noise.firstChannel + i + copy);
                for (int x = inRegion.x; x < inRegion.br().x; ++x, ++to) {
                    const double before = stable(curve, noisy(y, x));
                    const double after =
                        std::clamp<double>(denoised[i].row(y)[x], before - largestChange, before + largestChange);
                    const double change =
                        curve.restore(after) - curve.restore(before) + (bias.empty() ? 0 : bias(y, x));
                    *to = std::isfinite(change) ? static_cast<float>(noisy(y, x) + change) : noisy(y, x);
                }
            }
        });
    }
}

Grid halved(const Grid& plane) {
    Grid half(divideRoundingUp(plane.rows(), 2), divideRoundingUp(plane.columns(), 2));
    for (int y = 0; y < half.rows(); ++y) {
        const float* upper = plane.row(2 * y);
        const float* lower = plane.row(std::min(2 * y + 1, plane.rows() - 1));
        for (int x = 0; x < half.columns(); ++x) {
            const int right = std::min(2 * x + 1, plane.columns() - 1);
            half.row(y)[x] = ((upper[2 * x] + upper[right]) + (lower[2 * x] + lower[right])) / 4;
        }
    }
    return half;
}

} // namespace patchlab
