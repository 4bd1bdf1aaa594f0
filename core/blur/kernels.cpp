#include "core/blur/kernels.h"

#include "core/support/parallel.h"

#include <Eigen/Core>

#include <complex>
#include <cstring>

namespace patchlab {
namespace {

/// The brightness at radii `step` apart, at one distance from the focus. Both are in nanometres.
class DebyeIntegral {
public:
    DebyeIntegral(const Optics& optics, double step, int radii)
        : wavenumber_(2 * CV_PI * optics.index / optics.nanometres), widest_(std::asin(optics.aperture / optics.index)),
          bessels_(radii, angles) {
        parallelFor(radii, {}, [&](int radius) {
            for (int i = 0; i < angles; ++i) {
                bessels_(radius, i) = std::cyl_bessel_j(0.0, wavenumber_ * radius * step * std::sin(angleAt(i)));
            }
        });
    }

    [[nodiscard]] Eigen::VectorXd profileAt(double defocus) const {
        Eigen::MatrixX2d waves(angles, 2);
        for (int i = 0; i < angles; ++i) {
            const std::complex wave = std::polar(std::sqrt(std::cos(angleAt(i))) * std::sin(angleAt(i)),
                                                 wavenumber_ * defocus * std::cos(angleAt(i)));
            waves(i, 0) = wave.real();
            waves(i, 1) = wave.imag();
        }
        // OpenCV would pass a product of this size to the system's BLAS, which has threads of its own.
        return (bessels_ * waves).rowwise().squaredNorm();
    }

private:
    static constexpr int angles = 512;

    [[nodiscard]] double angleAt(int index) const { return (index + 0.5) / angles * widest_; }

    double wavenumber_;
    double widest_;
    Eigen::MatrixXd bessels_;
};

} // namespace

Psf gaussianPsf(const cv::Matx22d& covariance) {
    const auto radiusFor = [](double variance) {
        constexpr double deviations = 3.5;
        return std::clamp(cvCeil(deviations * std::sqrt(variance)), 1, Psf::largestSide / 2);
    };
    const cv::Point radius(radiusFor(covariance(0, 0)), radiusFor(covariance(1, 1)));
    const cv::Matx22d inverse = covariance.inv();
    std::vector<float> values;
    for (int y = -radius.y; y <= radius.y; ++y) {
        for (int x = -radius.x; x <= radius.x; ++x) {
            values.push_back(static_cast<float>(std::exp(-cv::Vec2d(x, y).dot(inverse * cv::Vec2d(x, y)) / 2)));
        }
    }
    return {2 * radius.x + 1, 2 * radius.y + 1, 1, 1, std::move(values)};
}

Psf widefieldPsf(const Optics& optics, const Voxel& voxel, cv::Size picture, int slices) {
    // Light from further away is a smooth haze, which costs much to undo and changes little.
    constexpr int widestRadius = 40;
    constexpr int mostSlices = 24;
    constexpr double brightCone = 1.2; // Most of the light leaves at a slope below this, whatever the aperture.
    constexpr int parts = 5;           // Along each side of a pixel, whose area gathers the light.
    const double slope = std::min(brightCone, std::tan(std::asin(optics.aperture / optics.index)));
    const double rings = 3 * optics.nanometres / optics.aperture;
    const int reach = slices == 1 ? 0
                                  : std::clamp(cvRound(widestRadius * voxel.across / slope / voxel.depth), 1,
                                               std::min(mostSlices, slices - 1));
    const double cone = std::min<double>(widestRadius, (rings + slope * reach * voxel.depth) / voxel.across);
    const int radius = std::min(cvCeil(cone), (std::min(picture.width, picture.height) - 1) / 2);
    const int side = 2 * radius + 1;
    const DebyeIntegral integral(optics, voxel.across / parts, side * parts);
    std::vector<float> values(std::size_t{1} * side * side * (2 * reach + 1));
    parallelFor(reach + 1, {}, [&](int z) {
        const Eigen::VectorXd profile = integral.profileAt(z * voxel.depth);
        for (int point = 0; point < side * parts * side * parts; ++point) {
            const auto [y, x] = std::div(point, side * parts);
            const double distance = std::hypot(x - (side * parts - 1) / 2.0, y - (side * parts - 1) / 2.0);
            const auto inner = static_cast<int>(distance);
            values[((reach + z) * side + y / parts) * side + x / parts] +=
                static_cast<float>(std::lerp(profile(inner), profile(inner + 1), distance - inner));
        }
        std::memmove(&values[std::size_t{1} * (reach - z) * side * side],
                     &values[std::size_t{1} * (reach + z) * side * side], sizeof(float) * side * side);
    });
    return {side, side, 2 * reach + 1, 1, std::move(values)};
}

} // namespace patchlab
