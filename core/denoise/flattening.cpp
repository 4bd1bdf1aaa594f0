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

constexpr int kernelRadius = EvenFilter::longestRadius;

/// The even kernel with this response at the frequencies (column, row)/(2·kernelRadius), by the trapezoid rule. A few
/// of the response's singular vectors give it within `tolerance`.
EvenFilter kernelOf(const cv::Mat1d& response) {
    constexpr double tolerance = 0.02;
    cv::Mat1d waves(kernelRadius + 1, kernelRadius + 1);
    for (int frequency = 0; frequency <= kernelRadius; ++frequency) {
        for (int offset = 0; offset <= kernelRadius; ++offset) {
            waves(frequency, offset) = std::cos(std::numbers::pi * frequency * offset / kernelRadius) / kernelRadius *
                                       (frequency % kernelRadius == 0 ? 0.5 : 1) * (offset == kernelRadius ? 0.5 : 1);
        }
    }
    const cv::SVD parts(response);
    const cv::Mat1d down = cv::Mat::diag(parts.w) * parts.u.t();
    int rank = 1;
    while (rank < down.rows &&
           cv::norm(down.rowRange(0, rank).t() * parts.vt.rowRange(0, rank) / response - 1, cv::NORM_INF) > tolerance) {
        ++rank;
    }
    const cv::Mat1d rows = down.rowRange(0, rank) * waves;
    const cv::Mat1d columns = parts.vt.rowRange(0, rank) * waves;
    // The outer taps are mostly too small to matter.
    const cv::Mat1d cosines = waves.inv();
    const auto responseOf = [&](const cv::Mat1d& taps, int count) {
        return cv::Mat(taps.colRange(0, count) * cosines.rowRange(0, count));
    };
    int count = 1;
    while (count < rows.cols && cv::norm(responseOf(rows, count).t() * responseOf(columns, count) / response - 1,
                                         cv::NORM_INF) > 2 * tolerance) {
        ++count;
    }
    return {toGrid(rows.colRange(0, count)), toGrid(columns.colRange(0, count))};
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
