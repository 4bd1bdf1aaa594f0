#include "core/denoise/flattening.h"

#include "core/image/planes.h"
#include "core/support/parallel.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace patchlab {
namespace {

/// ε. A smaller one keeps more detail, and trusts the measurement of the weak frequencies more. On simulated noise
/// over the CC0 pictures there is next to nothing left to gain below this.
constexpr double powerFloor = 0.01;

constexpr int kernelRadius = 16;

/// The symmetric kernel with this response at the frequencies (column, row)/(2·kernelRadius), by the trapezoid rule.
cv::Mat1f kernelOf(const cv::Mat1d& response) {
    cv::Mat1d waves(2 * kernelRadius + 1, kernelRadius + 1);
    const auto atEnd = [](int index) { return index == 0 || std::abs(index) == kernelRadius; };
    for (int offset = -kernelRadius; offset <= kernelRadius; ++offset) {
        for (int frequency = 0; frequency <= kernelRadius; ++frequency) {
            waves(offset + kernelRadius, frequency) = std::cos(std::numbers::pi * frequency * offset / kernelRadius) /
                                                      kernelRadius * (atEnd(frequency) ? 0.5 : 1) *
                                                      (std::abs(offset) == kernelRadius ? 0.5 : 1);
        }
    }
    return cv::Mat(waves * response * waves.t());
}

Grid convolved(const Grid& plane, const cv::Mat1f& kernel, const Progress& progress) {
    constexpr int bandHeight = 256 - 4 * kernelRadius;
    Grid result(plane.rows(), plane.columns());
    parallelFor(divideRoundingUp(plane.rows(), bandHeight), progress.silent(), [&](int index) {
        const cv::Range rows(index * bandHeight, std::min(plane.rows(), (index + 1) * bandHeight));
        // OpenCV takes its fast way, through the Fourier transform, only for a matrix that is no part of another.
        cv::Mat1f padded;
        cv::copyMakeBorder(asMat(plane).rowRange(rows), padded, kernelRadius, kernelRadius, 0, 0, cv::BORDER_REFLECT);
        cv::Mat1f filtered;
        cv::filter2D(padded, filtered, CV_32F, kernel, {-1, -1}, 0, cv::BORDER_REFLECT);
        filtered.rowRange(kernelRadius, kernelRadius + rows.size()).copyTo(asMat(result).rowRange(rows));
    });
    return result;
}

} // namespace

Flattening::Flattening(const Spectrum& spectrum, int scale) {
    if (spectrum.flat()) {
        sigma_ = static_cast<float>(spectrum.rings.front() / (1 << scale));
        return;
    }
    // What is slower than a patch's slowest wave is left to the next scale.
    const double slowest = noiseFrequencies[scaleCount - 1];
    cv::Mat1d power(kernelRadius + 1, kernelRadius + 1);
    for (int row = 0; row <= kernelRadius; ++row) {
        for (int column = 0; column <= kernelRadius; ++column) {
            const cv::Point2d frequency = cv::Point2d(column, row) / (2 * kernelRadius);
            power(row, column) = cv::norm(frequency) < slowest ? powerAt(spectrum, scale, slowest, 0)
                                                               : powerAt(spectrum, scale, frequency.x, frequency.y);
        }
    }
    const double strongest = cv::norm(power, cv::NORM_INF);
    cv::Mat1d amplitude;
    cv::sqrt((power / strongest + powerFloor) / (1 + powerFloor), amplitude);
    forward_ = kernelOf(1 / amplitude);
    backward_ = kernelOf(amplitude);
    sigma_ = static_cast<float>(std::sqrt(strongest));
}

Grid Flattening::flattened(const Grid& plane, const Progress& progress) const {
    return idle() ? plane : convolved(plane, forward_, progress);
}

Grid Flattening::unflattened(const Grid& plane, const Progress& progress) const {
    return idle() ? plane : convolved(plane, backward_, progress);
}

} // namespace patchlab
