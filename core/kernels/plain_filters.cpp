#include "core/kernels/filters.h"

#include "core/kernels/grid_eigen.h"

#include <unsupported/Eigen/FFT>

#include <numbers>

namespace patchlab {
namespace {

void plainConvolve(const Grid& plane, const EvenFilter& filter, int begin, int end, float* result,
                   std::ptrdiff_t stride) {
    const Eigen::MatrixXf quadrant = asMatrix(filter.down).transpose() * asMatrix(filter.across);
    const int radius = filter.down.columns() - 1;
    for (int y = begin; y < end; ++y) {
        for (int x = 0; x < plane.columns(); ++x) {
            float sum = 0;
            for (int down = -radius; down <= radius; ++down) {
                for (int across = -radius; across <= radius; ++across) {
                    sum += quadrant(std::abs(down), std::abs(across)) *
                           plane.row(mirrored(y + down, plane.rows()))[mirrored(x + across, plane.columns())];
                }
            }
            result[y * stride + x] = sum;
        }
    }
}

void plainSumSquares(Grid& plane, int side) {
    const Eigen::MatrixXf values = asMatrix(plane);
    for (int y = 0; y < plane.rows(); ++y) {
        for (int x = 0; x < plane.columns(); ++x) {
            plane.row(y)[x] = values.topLeftCorner(y + 1, x + 1)
                                  .bottomRightCorner(std::min(side, y + 1), std::min(side, x + 1))
                                  .sum();
        }
    }
}

void plainReadLine(const float* values, std::ptrdiff_t step, const LineWeights& weights, const float* gains, int count,
                   float* readings) {
    auto sums = Eigen::ArrayXf::Map(readings, count);
    sums.setZero();
    for (auto tap = 1 - std::ssize(weights); tap < std::ssize(weights); ++tap) {
        sums += weights.at(std::abs(tap)) * Eigen::ArrayXf::Map(values + tap * step, count);
    }
    sums *= Eigen::ArrayXf::NullaryExpr(count, [&](Eigen::Index x) { return gains[x / sumCell]; });
}

void plainResample(const Grid& plane, const Interpolation& by, const float* places, int count, float* result) {
    constexpr int taps = Interpolation::taps;
    for (int i = 0; i < count; ++i) {
        const Eigen::Array2f place = Eigen::Array2f::Map(places + 2 * i);
        const Eigen::Array2i first = place.floor().cast<int>() - (taps / 2 - 1);
        const Eigen::Array2i phase = ((place - place.floor()) * Interpolation::phases + 0.5F).cast<int>();
        const Eigen::MatrixXf around = Eigen::MatrixXf::NullaryExpr(taps, taps, [&](Eigen::Index y, Eigen::Index x) {
            return plane.row(mirrored(first.y() + static_cast<int>(y),
                                      plane.rows()))[mirrored(first.x() + static_cast<int>(x), plane.columns())];
        });
        result[i] = (asMatrix(by.weights).row(phase.y()) * around).dot(asMatrix(by.weights).row(phase.x()));
    }
}

void plainFourier(ComplexGrid& columns, ComplexGrid& /*spare*/, std::span<const std::complex<float>> /*roots*/) {
    Eigen::FFT<float> transform;
    Eigen::VectorXcf values(columns[0].rows());
    Eigen::VectorXcf waves;
    for (int column = 0; column < columns[0].columns(); ++column) {
        values.real() = asMatrix(columns[0]).col(column);
        values.imag() = asMatrix(columns[1]).col(column);
        transform.fwd(waves, values);
        asMatrix(columns[0]).col(column) = waves.real();
        asMatrix(columns[1]).col(column) = waves.imag();
    }
}

} // namespace

std::vector<std::complex<float>> rootsOfUnity(int order) {
    std::vector<std::complex<float>> roots(order);
    for (int k = 0; k < order; ++k) {
        roots[k] = std::polar(1.0, -2 * std::numbers::pi * k / order);
    }
    return roots;
}

const Interpolation& lanczos() {
    static const Interpolation table = [] {
        constexpr int lobes = Interpolation::taps / 2;
        const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
        Grid weights(Interpolation::phases + 1, Interpolation::taps);
        for (int phase = 0; phase < weights.rows(); ++phase) {
            for (int tap = 0; tap < weights.columns(); ++tap) {
                const double distance = tap - (lobes - 1) - 1.0 * phase / Interpolation::phases;
                weights.row(phase)[tap] = static_cast<float>(sinc(distance) * sinc(distance / lobes));
            }
            asMatrix(weights).row(phase) /= asMatrix(weights).row(phase).sum();
        }
        return Interpolation{weights};
    }();
    return table;
}

EvenFilter gaussianFilter(double deviation, int radius) {
    Grid taps(1, radius + 1);
    auto row = asMatrix(taps).array();
    row = (Eigen::RowVectorXf::LinSpaced(radius + 1, 0, static_cast<float>(radius)).array().square() /
           static_cast<float>(-2 * deviation * deviation))
              .exp();
    row /= 2 * row.sum() - 1;
    return {taps, taps};
}

const FilterKernels& plainFilterKernels() {
    static constexpr FilterKernels kernels{plainConvolve, plainSumSquares, plainReadLine, plainResample, plainFourier};
    return kernels;
}

} // namespace patchlab
